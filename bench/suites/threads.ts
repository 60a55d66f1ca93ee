import type { EngineOptions } from "msm-wasm";
import { engineFor } from "../scenario/engines.ts";
import { solving } from "../scenario/implementation.ts";
import { ours } from "../scenario/ours.ts";
import { ALL_GROUPS, BLS12_377_G1, labels, problems } from "../scenario/problems.ts";
import { race } from "../scenario/race.ts";
import { ratio } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";

const SETTINGS: [options: EngineOptions, atLeast: number][] = [
  [{ mode: "shared" }, 1.75],
  [{ mode: "shared", backend: "simd" }, 1.75],
  [{ mode: "sharded" }, 1.65],
];

export const threads: Suite = {
  summary: "Two threads against one, with and without shared memory",
  runtimes: ["node", "chromium"],
  async run(bench) {
    for (const problem of problems(bench.groups(ALL_GROUPS, [BLS12_377_G1]), bench.sizes())) {
      for (const [options, atLeast] of SETTINGS) {
        await bench.measure(
          "Two threads against one",
          { ...labels(problem), Mode: options.mode },
          async () => {
            const [single, double] = [1, 2].map((threads) => ({ ...options, threads }));
            const contenders = { one: solving(problem, ours(single)), two: solving(problem, ours(double)) };
            const { one, two } = await race(contenders, bench.rounds(3));
            return {
              Backend: (await engineFor(problem.curve, double)).info.backend,
              "One thread": one,
              "Two threads": two,
              "Speed-up": ratio(one, two, atUsualSize(problem.size, { atLeast })),
            };
          },
        );
      }
    }
  },
};
