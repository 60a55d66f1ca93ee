/** The scalars that a call is given: the caller's own, which are copied, or a vector, which is held. */
import { elementsOf, type HeldVector, onEveryShard } from "../algebra/vector.ts";
import { badOption } from "../errors.ts";
import { ScalarCopy, type Scalars } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import type { Runner } from "../jobs/runner.ts";
import type { CallOptions, ScalarOptions } from "../types.ts";
import { classOf } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
import { Owner } from "./owner.ts";

export type Operand = ScalarCopy | Owner<HeldVector>;

export const vectorOwners = new WeakMap<object, Owner<HeldVector>>();

/** Only checks. `suffix` names the scalars in messages. */
export function operandOf(runner: Runner, given: unknown, options: ScalarOptions, suffix = ""): Operand {
  if (classOf(given) !== "Vector") return new ScalarCopy(given, options, suffix);
  const owner = vectorOwners.get(given as object);
  if (owner?.runner !== runner) throw badOption(`The vector${suffix} belongs to another engine.`);
  owner.check();
  return owner;
}

export function lengthOf(operand: Operand): number {
  return operand instanceof Owner ? operand.held.length : operand.length;
}

/** Captures the operands at once, and runs a job in which they are ready. */
export function runWith<T>(
  runner: Runner,
  options: CallOptions,
  operands: readonly Operand[],
  work: (job: Job) => Promise<T>,
): Promise<T> {
  const copies = operands.filter((operand) => operand instanceof ScalarCopy);
  const start = async (job: Job): Promise<T> => {
    await inPieces(copies.length, 1, (i) => copies[i].convert(runner.pool.order, job.signal), job.signal);
    return work(job);
  };
  const secrets = copies.map((copy) => copy.take());
  const running = runner.run(options, start, secrets);
  for (const operand of operands) if (operand instanceof Owner) operand.holdFor(running);
  return running;
}

/** An operand as a task on any shard can take it. */
export async function scalarsOf(job: Job, operand: Operand): Promise<Scalars> {
  return operand instanceof Owner ? elementsOf(await onEveryShard(job, operand.held)) : operand;
}
