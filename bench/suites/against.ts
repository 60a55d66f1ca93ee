import { engineFor, groupOf } from "../scenario/engines.ts";
import { solving } from "../scenario/implementation.ts";
import { FORMAT, ours } from "../scenario/ours.ts";
import type { Package } from "../scenario/packages.ts";
import {
  ALL_GROUPS,
  BLS12_377_G1,
  BLS12_381_G1,
  BN254_G1,
  BN254_G2,
  instanceOf,
  labels,
  PALLAS,
  problems,
} from "../scenario/problems.ts";
import { type Contender, checkAnswer, race, timed } from "../scenario/race.ts";
import { medianRatio, medianTime } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

const GROUPS = [BLS12_377_G1, BLS12_381_G1, BN254_G1, BN254_G2, PALLAS];

/** What noise leaves of a ratio of one. */
const NO_SLOWER = { atLeast: 0.97 };
/** At 2^16 points, over the release that scheduled its buckets. */
const SORTED_BUCKETS = { atLeast: 1.12 };

export const against: Suite = {
  summary: "MSMs against those of the packed build that --against names",
  runtimes: ["node", "chromium", "firefox"],
  async run(bench) {
    if (!bench.settings.against) return;
    const options = { ...bench.settings.engine, threads: bench.settings.engine.threads ?? 1 };
    for (const problem of problems(bench.groups(ALL_GROUPS, GROUPS), bench.sizes())) {
      await bench.measure("Uniform scalars, bases loaded: medians", labels(problem), async () => {
        const { now, packed } = await race(
          {
            now: solving(problem, ours(options)),
            packed: solving(problem, ours(options, undefined, "packed")),
          },
          bench.rounds(problem.size <= 12 ? 45 : 15),
        );
        const { backend, mode, threads } = (await engineFor(problem.curve, options)).info;
        return {
          Engine: `${backend}, ${mode} x ${threads}`,
          "Packed build": medianTime(packed),
          "This build": medianTime(now),
          "Speed-up": medianRatio(packed, now, problem.size === 16 ? SORTED_BUCKETS : NO_SLOWER),
        };
      });
    }
    for (const problem of problems(bench.groups(ALL_GROUPS, [BLS12_377_G1, BN254_G1]), bench.sizes())) {
      await bench.measure(
        "Uniform scalars, points from bytes and checked: medians",
        labels(problem),
        async () => {
          const { points, scalars, expected } = await instanceOf(problem, FORMAT);
          const fromBytes =
            (build: Package): Contender =>
            async () => {
              const group = groupOf(await engineFor(problem.curve, options, build), problem.group);
              return () =>
                timed(
                  () => group.msm(points, scalars, { format: FORMAT }),
                  (sum) => checkAnswer(sum, expected),
                );
            };
          const { now, packed } = await race(
            { now: fromBytes("ours"), packed: fromBytes("packed") },
            bench.rounds(11),
          );
          return {
            "Packed build": medianTime(packed),
            "This build": medianTime(now),
            "Speed-up": medianRatio(packed, now, NO_SLOWER),
          };
        },
      );
    }
  },
};
