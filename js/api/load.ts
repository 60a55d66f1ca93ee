import { badOption, hasCode, type MsmError, withHint } from "../errors.ts";
import { ByteInput, objectInput, type PointInput, swapComponents } from "../input/points.ts";
import type { Pool } from "../pool/pool.ts";
import type { RunOptions } from "../pool/remote.ts";
import { Reader } from "../source/reader.ts";
import type { Format, Validation } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { between, type Report, split } from "../util/progress.ts";
import type { RecordFormat, Refusal, TableShape } from "../wasm/surface.ts";
import type { Call } from "./calls.ts";
import { type Defaults, type GroupContext, NO_TABLE, type Stored, withOptions } from "./context.ts";
import { Digest } from "./digest.ts";
import { type AnyOptions, quoteAll } from "./options.ts";

/** No memory holds this many points, and a larger count would not survive the way into wasm. */
const COUNT_CEILING = 2 ** 31;

/** Bases that are being filled. */
export interface Filling {
  id: number;
  format: RecordFormat;
  size: number;
  validate: Validation;
  /** What a message calls the point at fault. */
  subject?: (index: number) => string;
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
  { id, format, size, validate, subject }: Filling,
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
    return all.size > 0 ? pool.firstFault(all, undefined, subject) : undefined;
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
    if (format === "bigint" && (options.integrity || options.countPrefix)) {
      throw badOption('integrity and countPrefix are about bytes. Leave them out with format "bigint".');
    }
    this.#group = group;
    this.#options = options;
    this.#format = format;
    this.#size = layout.size;
    this.defaults = withOptions(
      group,
      { output: format, scalarFormat: layout.scalarFormat ?? undefined },
      options,
    );
    this.input =
      format === "bigint"
        ? objectInput(points, group.description)
        : new ByteInput(points, format, layout, options);
  }

  /** `checkLength` gets the number of points as soon as that is certain. */
  async run(call: Call, report: Report, checkLength: (length: number) => void = ignore): Promise<Stored> {
    try {
      return await this.#group.session.pool.withNewBases((id) => this.#fill(id, call, report, checkLength));
    } catch (error) {
      throw await this.#explain(error, call);
    }
  }

  /** Adds what the bytes may really be. */
  async #explain(error: unknown, call: Call): Promise<unknown> {
    if (!hasCode(error, "BAD_FILE", "BAD_LENGTH", "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP")) {
      return error;
    }
    const explained = await call.awaitInput(this.input.explain(error));
    const { head } = this.input;
    if (!head || explained.code === "BAD_FILE") return explained;
    const hint = (await this.#otherFormats(head, call)) ?? (await this.#otherOrder(error, call));
    return hint ? withHint(explained, hint) : explained;
  }

  async #otherFormats(head: Uint8Array, { signal }: Call): Promise<string | undefined> {
    const { session, index } = this.#group;
    const readings = await session.pool.ask("suggestFormats", [index, head.slice(), this.#format], {
      signal,
    });
    if (readings.length === 0) return undefined;
    // The formats that read the same points are one entry.
    const formats = quoteAll(readings.flatMap((reading) => reading.split(" ")));
    return readings.length === 1
      ? `The first points are valid as ${formats}: check the format option.`
      : `The first points fit ${formats}, which read them as different points: only the library that wrote them tells which is right.`;
  }

  async #otherOrder({ index }: MsmError, { signal }: Call): Promise<string | undefined> {
    const { description } = this.#group;
    const { pool } = this.#group.session;
    const isPlainG2 = description.degree === 2 && this.#size >= 4 * description.fieldBytes;
    const record = isPlainG2 && index !== undefined && this.input.record(index);
    if (!record) return undefined;
    const id = pool.newId();
    try {
      await createBases(this.#group, id, NO_TABLE, 1, signal);
      await pool.ask("startAppend", [id, swapComponents(record), this.#format, "curve"], { signal });
      return "It is on the curve with c0 and c1 swapped: its writer has them in the other order.";
    } catch {
      return undefined;
    } finally {
      pool.free(id);
    }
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

    const pieces = input.pieces(signal, () => new Digest(pool, true, signal));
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
    const origin = { format: this.#format, validate, ...input.origin };
    return { group, id, length, shape: NO_TABLE, defaults: this.defaults, origin };
  }
}
