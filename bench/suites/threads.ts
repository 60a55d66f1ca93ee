import type { EngineOptions } from "msm-wasm";
import { engineFor } from "../scenario/engines.ts";
import { solving } from "../scenario/implementation.ts";
import { ours } from "../scenario/ours.ts";
import { ALL_GROUPS, BLS12_377_G1, labels, problems } from "../scenario/problems.ts";
import { race } from "../scenario/race.ts";
import { ratio } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

const SETTINGS: [options: EngineOptions, atLeast: number, sizes: number[]][] = [
  [{ mode: "shared" }, 1.75, [14, 16, 18, 20]],
  [{ mode: "shared", backend: "simd" }, 1.75, [16]],
  [{ mode: "sharded" }, 1.65, [16]],
];

/** Two threads need both cores quiet at once, which takes more tries than one. */
const roundsAt = (size: number): number => (size <= 14 ? 21 : size <= 16 ? 9 : size <= 18 ? 4 : 2);

export const threads: Suite = {
  summary: "Two threads against one, with and without shared memory",
  runtimes: ["node", "chromium"],
  async run(bench) {
    for (const [options, atLeast, sizes] of SETTINGS) {
      for (const problem of problems(bench.groups(ALL_GROUPS, [BLS12_377_G1]), bench.sizes(sizes))) {
        await bench.measure(
          "Two threads against one",
          { ...labels(problem), Mode: options.mode },
          async () => {
            const [single, double] = [1, 2].map((threads) => ({ ...options, threads }));
            const contenders = { one: solving(problem, ours(single)), two: solving(problem, ours(double)) };
            const { one, two } = await race(contenders, bench.rounds(roundsAt(problem.size)));
            return {
              Backend: (await engineFor(problem.curve, double)).info.backend,
              "One thread": one,
              "Two threads": two,
              "Speed-up": ratio(one, two, sizes.includes(problem.size) ? { atLeast } : {}),
            };
          },
        );
      }
    }
  },
};
