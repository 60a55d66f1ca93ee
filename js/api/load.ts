import { hasCode, type MsmError, withHint } from "../errors.ts";
import { ByteInput, objectInput, type PointInput } from "../input/points.ts";
import { Reader } from "../input/reader.ts";
import type { Pool } from "../pool/pool.ts";
import type { RunOptions } from "../pool/remote.ts";
import type { Format, Validation } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { between, type Report, split } from "../util/progress.ts";
import type { RecordFormat, Refusal, TableShape } from "../wasm/surface.ts";
import type { Call } from "./calls.ts";
import { type Defaults, type GroupContext, NO_TABLE, type Stored } from "./context.ts";
import { type AnyOptions, quoteAll } from "./options.ts";

/** No memory holds this many points, and a larger count would not survive the way into wasm. */
const COUNT_CEILING = 2 ** 31;

/** Bases that are being filled. */
export interface Filling {
  id: number;
  format: RecordFormat;
  size: number;
  validate: Validation;
}

export async function createBases(
  group: GroupContext,
  id: number,
  shape: TableShape,
  expected: number,
  signal: AbortSignal,
): Promise<void> {
  const { pool } = group.session;
  const share = (shard: number): number =>
    Math.min(pool.layout.localRange(shard, { start: 0, count: expected }).count, COUNT_CEILING);
  await pool.all("createBases", (shard) => [id, group.index, shape, share(shard) || undefined], { signal });
}

/** Deals chunks of records out to the shards, and reads each chunk while the one before it is decoded. */
export async function appendAll(
  pool: Pool,
  { id, format, size, validate }: Filling,
  nextChunk: () => Promise<Uint8Array>,
  options: (start: number, end: number) => RunOptions,
): Promise<number> {
  let length = 0;
  let decoding: Promise<unknown> = Promise.resolve();
  /** A point outside the subgroup, which only the end of a load reveals, may come before the fault. */
  const earliest = async (
    known: Map<number, Refusal>,
    { signal }: RunOptions,
  ): Promise<MsmError | undefined> => {
    const isAboutData = [...known.values()].every(({ index }) => index !== undefined);
    const check = (shard: number): [number, Validation] | undefined =>
      validate === "subgroup" && isAboutData && !known.has(shard) ? [id, validate] : undefined;
    const { refusals } = await pool.settle("startFinish", check, { signal });
    const all = new Map([...known, ...[...refusals].filter(([, { index }]) => index !== undefined)]);
    return all.size > 0 ? pool.firstFault(all) : undefined;
  };
  for (;;) {
    // A refusal must not wait for a source that has stalled.
    const reading = nextChunk();
    reading.catch(ignore);
    await decoding;
    const chunk = await reading.catch(async (error) => {
      throw (hasCode(error, "BAD_LENGTH") && (await earliest(new Map(), options(length, length)))) || error;
    });
    if (chunk.length === 0) return length;
    const start = length;
    const count = Math.floor(chunk.length / size);
    const records = chunk.subarray(0, count * size);
    length += count;
    const run = options(start, length);
    const partOf = (shard: number): Uint8Array =>
      pool.shards.length > 1 ? pool.layout.deal(shard, records, size, start) : pool.shards[0].lend(records);
    decoding = pool.all(
      "startAppend",
      (shard) => [id, partOf(shard), format, validate],
      run,
      async (refusals) => (await earliest(refusals, run)) as MsmError,
    );
  }
}

/** The caller's points, with all that can be checked before reading them checked. */
export class PointLoad {
  readonly input: PointInput;
  readonly defaults: Defaults;
  #group: GroupContext;
  #options: AnyOptions;
  #format: Format;
  #size: number;

  constructor(group: GroupContext, points: unknown, options: AnyOptions) {
    const layout = group.layoutOf(options.format, "format");
    const format = options.format as Format;
    const { output = format, scalarFormat = layout.scalarFormat ?? undefined, reduce = false } = options;
    group.layoutOf(output, "output");
    this.#group = group;
    this.#options = options;
    this.#format = format;
    this.#size = layout.size;
    this.defaults = { output, scalarFormat, reduce, tuning: options.tuning };
    this.input =
      format === "bigint"
        ? objectInput(points, group.description)
        : new ByteInput(points, format, layout, options.countPrefix);
  }

  /** `checkLength` gets the number of points as soon as that is certain. */
  async run(call: Call, report: Report, checkLength: (length: number) => void = ignore): Promise<Stored> {
    try {
      return await this.#group.session.pool.withNewBases((id) => this.#fill(id, call, report, checkLength));
    } catch (error) {
      throw await this.#explain(error, call.signal);
    }
  }

  /** Adds what the bytes may really be. */
  async #explain(error: unknown, signal: AbortSignal): Promise<unknown> {
    if (!hasCode(error, "BAD_LENGTH", "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP")) return error;
    const explained = this.input.explain(error);
    const { head } = this.input;
    if (!head) return explained;
    const { session, index } = this.#group;
    const formats = await session.pool.ask("suggestFormats", [index, head.slice(), this.#format], { signal });
    if (formats.length === 0) return explained;
    return withHint(
      explained,
      `The first points are valid as ${quoteAll(formats)}: check the format option.`,
    );
  }

  async #fill(
    id: number,
    call: Call,
    report: Report,
    checkLength: (length: number) => void,
  ): Promise<Stored> {
    const { input } = this;
    const group = this.#group;
    const { pool } = group.session;
    const { signal } = call;
    const { validate = "subgroup", tuning } = this.#options;
    const size = this.#size;
    const [reportRead, reportDecode, reportFinish] = split(report, [1, 3, validate === "subgroup" ? 4 : 1]);

    const pieces = input.pieces(signal);
    const first = await call.awaitInput(pieces.next());
    // Opening the first source has told its size.
    const { expected } = input;
    if (input.length !== undefined) checkLength(input.length);
    await createBases(group, id, NO_TABLE, expected, signal);

    const held = [first];
    const reader = new Reader({ next: async () => (held.pop() ?? (await pieces.next())).value }, (position) =>
      between(reportRead, 0, position / size, expected)(1),
    );
    const chunkBytes = size * Math.min(pool.chunkLength(size), input.length || Number.POSITIVE_INFINITY);
    const length = await appendAll(
      pool,
      { id, format: this.#format, size, validate },
      () => call.awaitInput(reader.read(chunkBytes)),
      (start, end) => ({ signal, report: between(reportDecode, start, end, expected) }),
    );
    await pool.all("startFinish", () => [id, validate, tuning?.accumulator], {
      signal,
      report: reportFinish,
    });
    checkLength(length);
    return { group, id, length, shape: NO_TABLE, defaults: this.defaults };
  }
}
