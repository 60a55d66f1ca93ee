import { MsmError, withHint } from "../errors.ts";
import { countScalars, ScalarCopy, viewScalars } from "../input/scalars.ts";
import type { Format, Point, Tuning } from "../types.ts";
import { concat } from "../util/bytes.ts";
import type { Report } from "../util/progress.ts";
import type { Refusal, SumInput } from "../wasm/surface.ts";
import type { Session } from "./calls.ts";
import type { Defaults, GroupContext } from "./context.ts";
import type { AnyOptions } from "./options.ts";

export interface SumRequest {
  group: GroupContext;
  defaults: Defaults;
  /** Of the bases, if that is known yet. */
  length: number | undefined;
  scalars: unknown;
  offset: number | undefined;
}

interface Sum {
  group: GroupContext;
  /** An index into the copies. */
  copy: number;
  count: number;
  offset: number | undefined;
  suffix: string;
  output: Format;
  tuning: Tuning | undefined;
}

/** The MSMs of one call. Constructing this checks them and copies their scalar bytes. */
export class Sums {
  #session: Session;
  #copies: ScalarCopy[] = [];
  #originals: unknown[] = [];
  #sums: Sum[] = [];

  constructor(session: Session, requests: readonly SumRequest[], options: AnyOptions) {
    this.#session = session;
    try {
      for (const [job, request] of requests.entries()) {
        this.#add(request, options, requests.length > 1 ? ` of job ${job}` : "");
      }
    } catch (error) {
      this.wipe();
      throw error;
    }
  }

  /** For bases whose length was not known at first. */
  checkLength(job: number, length: number): void {
    checkCounts(this.#sums[job], length);
  }

  async prepare(signal: AbortSignal): Promise<void> {
    for (const copy of this.#copies) await copy.prepare(this.#session.order, signal);
  }

  /** `ids` names each job's bases. */
  async run(ids: readonly number[], signal: AbortSignal, report: Report): Promise<(Uint8Array | Point)[]> {
    const { pool } = this.#session;
    if (this.#sums.length === 0) return [];
    const isSharded = pool.shards.length > 1;
    const inputsFor = (shard: number): SumInput[] =>
      this.#sums.map(({ copy, offset, output, tuning }, job) => ({
        bases: ids[job],
        scalars: copy,
        offset: pool.layout.heldBefore(shard, offset ?? 0),
        output: isSharded ? "bigint" : output,
        tuning,
      }));
    const answers = await pool.all(
      "startMsm",
      (shard) => [this.#copies.map((copy) => copy.inputFor(shard)), inputsFor(shard)],
      { signal, report },
      (refusals) => this.#blame(refusals),
    );

    let end = 0;
    return Promise.all(
      this.#sums.map(async ({ group, output }) => {
        const start = end;
        end += group.layoutOf(isSharded ? "bigint" : output, "output").size;
        const parts = concat(answers.map((answer) => answer.subarray(start, end)));
        const record = isSharded
          ? await pool.ask("sumPoints", [group.index, parts, output], { signal })
          : parts;
        return group.present(record, output);
      }),
    );
  }

  wipe(): void {
    for (const copy of this.#copies) copy.wipe();
  }

  #blame(refusals: Map<number, Refusal>): MsmError {
    const { pool } = this.#session;
    const error = pool.firstFault(
      refusals,
      (shard, index, input) => {
        const { offset } = this.#copies[input].settings;
        return pool.layout.wholeIndex(shard, pool.layout.heldBefore(shard, offset) + index) - offset;
      },
      (index, input) => `Scalar ${index}${this.#copies[input].settings.suffix}`,
    );
    if (error.code !== "SCALAR_OUT_OF_RANGE") return error;
    return withHint(error, "Check the byte order (scalarFormat), or pass reduce: true to take it modulo r.");
  }

  #add({ group, defaults, length, scalars, offset }: SumRequest, options: AnyOptions, suffix: string): void {
    const { layout } = this.#session.pool;
    const {
      output = defaults.output,
      scalarFormat: format = defaults.scalarFormat,
      reduce = defaults.reduce,
    } = options;
    group.layoutOf(output, "output");
    const view = viewScalars(scalars, suffix);
    // Shards get different scalars at different offsets, so only then is a second copy needed.
    let copy = this.#copies.findIndex(
      ({ settings }, i) =>
        this.#originals[i] === scalars &&
        settings.format === format &&
        settings.reduce === reduce &&
        (layout.shards === 1 || settings.offset === (offset ?? 0)),
    );
    const isNew = copy < 0;
    if (isNew) copy = this.#copies.length;
    const tuning = tuningFor(defaults, options);
    const sum = { group, copy, count: countScalars(view), offset, suffix, output, tuning };
    if (length !== undefined) checkCounts(sum, length);
    this.#sums.push(sum);
    if (!isNew) return;
    this.#copies.push(new ScalarCopy(view, { format, reduce, offset: offset ?? 0, suffix }, layout));
    this.#originals.push(scalars);
  }
}

export function tuningFor(defaults: Defaults, options: AnyOptions): Tuning | undefined {
  return defaults.tuning ? { ...defaults.tuning, ...options.tuning } : options.tuning;
}

function checkCounts({ count, offset, suffix }: Sum, length: number): void {
  if (offset === undefined ? count === length : offset + count <= length) return;
  const problem =
    offset === undefined
      ? `There are ${length} points but ${count} scalars${suffix}.` +
        (count < length ? " To use only some of the points, pass offset." : "")
      : `${count} scalars${suffix} at offset ${offset} need ${offset + count} points, but there are ${length}.`;
  throw new MsmError("BAD_LENGTH", problem);
}
