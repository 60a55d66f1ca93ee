import { MsmError } from "../errors.ts";
import { ScalarCopy, type Scalars } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import type { Runner } from "../jobs/runner.ts";
import { leastMemory } from "../msm/msm.ts";
import { runMsms } from "../msm/run.ts";
import type { Format, Point, Tuning } from "../types.ts";
import type { Report } from "../util/progress.ts";
import { type Defaults, type GroupContext, heldOf, type Stored } from "./context.ts";
import { lengthOf, type Operand, operandOf, runWith, scalarsOf } from "./operands.ts";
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
  operand: Operand;
  count: number;
  offset: number | undefined;
  suffix: string;
  output: Format;
  tuning: Tuning | undefined;
}

/** The MSMs of one call. Constructing this checks them. */
export class Sums {
  /** By the caller's array, which is copied once for each way in which it is read. */
  #operands = new Map<unknown, Operand[]>();
  #sums: Sum[];
  #options: AnyOptions;

  constructor(requests: readonly SumRequest[], options: AnyOptions) {
    this.#options = options;
    this.#sums = requests.map((request, position) =>
      this.#check(request, requests.length > 1 ? ` of job ${position}` : ""),
    );
  }

  /** For bases whose length was not known at first. */
  checkLength(position: number, length: number): void {
    checkCounts(this.#sums[position], length);
  }

  /** Copies the scalars at once, and starts a job in which `work` calls `over`. */
  run<T>(runner: Runner, work: (job: Job) => Promise<T>): Promise<T> {
    return runWith(runner, this.#options, [...this.#operands.values()].flat(), (job) => {
      const longest = this.#sums.reduce((most, { count }) => Math.max(most, count), 0);
      job.declareNeed(leastMemory(longest, runner.pool));
      return work(job);
    });
  }

  /** The sums, given the bases of each. */
  async over(
    bases: readonly Stored[],
    job: Job,
    report: Report,
    isUsedOnce = false,
  ): Promise<(Uint8Array | Point)[]> {
    const ready = new Map<Operand, Scalars>();
    for (const operand of [...this.#operands.values()].flat())
      ready.set(operand, await scalarsOf(job, operand));
    const msms = this.#sums.map(({ operand, offset = 0, output, tuning }, position) => {
      const scalars = ready.get(operand) as Scalars;
      return { bases: { ...heldOf(bases[position]), isUsedOnce }, scalars, offset, output, tuning };
    });
    const records = await runMsms(job, msms, report);
    return records.map((record, position) => bases[position].group.present(record, msms[position].output));
  }

  #check({ group, defaults, length, scalars, offset }: SumRequest, suffix: string): Sum {
    const {
      output = defaults.output,
      scalarFormat = defaults.scalarFormat,
      reduce = defaults.reduce,
    } = this.#options;
    group.formatOf(output, "output");
    const fresh = operandOf(group.runner, scalars, { scalarFormat, reduce }, suffix);
    const counts = { count: lengthOf(fresh), offset, suffix };
    if (length !== undefined) checkCounts(counts, length);
    const wayOf = (operand: Operand): unknown =>
      operand instanceof ScalarCopy && `${operand.format} ${operand.reduce}`;
    const known = this.#operands.get(scalars) ?? [];
    const same = known.find((operand) => wayOf(operand) === wayOf(fresh));
    if (!same) this.#operands.set(scalars, [...known, fresh]);
    return { ...counts, operand: same ?? fresh, output, tuning: tuningFor(defaults, this.#options) };
  }
}

export function tuningFor(defaults: Defaults, options: AnyOptions): Tuning | undefined {
  return defaults.tuning ? { ...defaults.tuning, ...options.tuning } : options.tuning;
}

function checkCounts(
  { count, offset, suffix }: Pick<Sum, "count" | "offset" | "suffix">,
  length: number,
): void {
  if (offset === undefined ? count === length : offset + count <= length) return;
  const problem =
    offset === undefined
      ? `There are ${length} points but ${count} scalars${suffix}.` +
        (count < length ? " To use only some of the points, pass offset." : "")
      : `${count} scalars${suffix} at offset ${offset} need ${offset + count} points, but there are ${length}.`;
  throw new MsmError("BAD_LENGTH", problem);
}
