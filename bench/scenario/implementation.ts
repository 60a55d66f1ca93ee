import type { ByteFormat } from "msm-wasm";
import { type GroupId, type Instance, instanceOf, type Problem } from "./problems.ts";
import { type Contender, type Defer, type Trial, warmUp, withCleanUp } from "./race.ts";

/** An MSM, ours or a peer's. */
export interface Implementation {
  name: string;
  /** The format in which it reads points and writes the sum. */
  format: ByteFormat;
  /** Compiled ahead of time, so it needs no warm-up. */
  native?: boolean;
  /** Prepares the bases. The trial goes from the scalars' bytes to the sum's. */
  load(group: GroupId, instance: Instance, defer: Defer): Promise<Trial>;
}

const WARM_UP_SIZE = 10;
const warm = new Set<string>();

/** Once a group, on a small problem: a slow peer's warm-up at full size would cost as much as a round. */
export async function warmedUp(
  implementation: Implementation,
  { curve, group, size }: Problem,
): Promise<void> {
  const small = { curve, group, size: Math.min(size, WARM_UP_SIZE) };
  const key = JSON.stringify([implementation.name, small]);
  if (implementation.native || warm.has(key)) return;
  const instance = await instanceOf(small, implementation.format);
  await withCleanUp(async (defer) => warmUp(await implementation.load(small, instance, defer)));
  warm.add(key);
}

export function solving(problem: Problem, implementation: Implementation): Contender {
  return async (defer) => {
    await warmedUp(implementation, problem);
    return implementation.load(problem, await instanceOf(problem, implementation.format), defer);
  };
}

export function allSolving(problem: Problem, implementations: Implementation[]): Record<string, Contender> {
  return Object.fromEntries(implementations.map((each) => [each.name, solving(problem, each)]));
}
