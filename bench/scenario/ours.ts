import type { Bases, Engine, EngineOptions, Plan, Tuning } from "msm-wasm";
import { engineFor, groupOf, ONE_THREAD } from "./engines.ts";
import { type Implementation, warmedUp } from "./implementation.ts";
import type { Package } from "./packages.ts";
import { type GroupId, type Instance, instanceOf, type Problem } from "./problems.ts";
import { checkAnswer, type Defer, type Trial, timed } from "./race.ts";

export const FORMAT = "arkworks";

export function msmTrial(
  bases: Bases,
  { scalars, expected }: Omit<Instance, "points">,
  tuning?: Tuning,
): Trial {
  return () =>
    timed(
      () => bases.msm(scalars, { tuning }),
      (sum) => checkAnswer(sum as Uint8Array, expected),
    );
}

/** Loading is not timed here and the points are our own, so they go unchecked. */
export async function loadTrusted(
  engine: Engine,
  { group }: GroupId,
  points: Uint8Array,
  defer: Defer,
  { accumulator }: Tuning = {},
): Promise<Bases> {
  const options = { format: FORMAT, validate: "none", tuning: { accumulator } } as const;
  const bases = await groupOf(engine, group).loadBases(points, options);
  defer(() => bases.dispose());
  return bases;
}

export function ours(
  options: EngineOptions = ONE_THREAD,
  tuning?: Tuning,
  from: Package = "ours",
): Implementation {
  return {
    name: JSON.stringify({ from, options, accumulator: tuning?.accumulator }),
    format: FORMAT,
    async load(id, instance, defer) {
      const bases = await loadTrusted(
        await engineFor(id.curve, options, from),
        id,
        instance.points,
        defer,
        tuning,
      );
      return msmTrial(bases, instance, tuning);
    },
  };
}

/** A problem loaded into a warm engine, for the suites that need more of it than a time. */
export async function prepared(
  problem: Problem,
  defer: Defer,
  options: EngineOptions = ONE_THREAD,
  tuning?: Tuning,
): Promise<{ engine: Engine; bases: Bases; instance: Instance }> {
  await warmedUp(ours(options, tuning), problem);
  const engine = await engineFor(problem.curve, options);
  const instance = await instanceOf(problem, FORMAT);
  return { engine, instance, bases: await loadTrusted(engine, problem, instance.points, defer, tuning) };
}

export function planLabel({
  accumulator,
  window,
  glv,
}: Pick<Plan, "accumulator" | "window" | "glv">): string {
  return `${accumulator}, c = ${window}${glv ? ", GLV" : ""}`;
}
