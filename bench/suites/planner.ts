import { type Accumulator, MsmError } from "msm-wasm";
import { ONE_THREAD } from "../scenario/engines.ts";
import { msmTrial, planLabel, prepared } from "../scenario/ours.ts";
import { ALL_GROUPS, BLS12_377_G1, BN254_G1, labels, type Problem, problems } from "../scenario/problems.ts";
import { type Contender, type Defer, race, type Timing, withCleanUp } from "../scenario/race.ts";
import { isFailure, numberIn, ratio } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

const ACCUMULATORS: Accumulator[] = ["edwards", "xyzz", "affine"];
const FINALISTS = 3;

/** Resolves to undefined for a combination that does not exist. */
function ifItExists<T>(attempt: Promise<T>): Promise<T | undefined> {
  return attempt.catch((error) => {
    if (error instanceof MsmError && error.code === "BAD_OPTION") return undefined;
    throw error;
  });
}

/** Every accumulator and GLV setting, with each window within `reach` of the one planned for them. */
async function forcedPlans(
  problem: Problem,
  reach: number,
  defer: Defer,
): Promise<Record<string, Contender>> {
  const contenders: Record<string, Contender> = {};
  for (const accumulator of ACCUMULATORS) {
    const loaded = await ifItExists(prepared(problem, defer, ONE_THREAD, { accumulator }));
    if (!loaded) continue;
    for (const glv of [false, true]) {
      const plan = await ifItExists(loaded.bases.plan({ tuning: { accumulator, glv } }));
      if (!plan) continue;
      for (
        let window = Math.max(2, plan.window - reach);
        window <= Math.min(20, plan.window + reach);
        window++
      ) {
        const tuning = { accumulator, glv, window };
        contenders[planLabel(tuning)] = () => msmTrial(loaded.bases, loaded.instance, tuning);
      }
    }
  }
  return contenders;
}

/** Names from the fastest to the slowest. A failure is thrown, as no row would show it. */
function ranking(times: Record<string, Timing>): string[] {
  for (const [name, time] of Object.entries(times)) {
    if (isFailure(time)) throw new Error(`${name}: ${time.error}`);
  }
  return Object.keys(times).sort((a, b) => numberIn(times[a]) - numberIn(times[b]));
}

export const planner: Suite = {
  summary: "The planner's choice against the best forced one",
  runtimes: ["node"],
  async run(bench) {
    for (const problem of problems(
      bench.groups(ALL_GROUPS, [BLS12_377_G1, BN254_G1]),
      bench.sizes([8, 10, 12, 14, 16]),
    )) {
      await bench.measure("Planned against forced, on one thread", labels(problem), () =>
        withCleanUp(async (defer) => {
          const { bases, instance } = await prepared(problem, defer);
          const forced = await forcedPlans(problem, bench.settings.full ? 3 : 1, defer);
          const quick = problem.size <= 12;
          // The best of many single times is partly luck, so the leaders race again beside the planned one.
          const leaders = ranking(await race(forced, bench.rounds(quick ? 3 : 1))).slice(0, FINALISTS);
          const finalists = Object.fromEntries(leaders.map((name) => [name, forced[name]]));
          const { planned, ...times } = await race<string>(
            { planned: () => msmTrial(bases, instance), ...finalists },
            bench.rounds(quick ? 101 : 21),
          );
          const [best] = ranking(times);
          return {
            Planned: planLabel(await bases.plan()),
            Time: planned,
            "Best forced": best,
            "Its time": times[best],
            Ratio: ratio(planned, times[best], { atMost: 1.1 }),
          };
        }),
      );
    }
  },
};
