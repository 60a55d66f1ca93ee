import type { EngineOptions } from "msm-wasm";
import { createEngine, engineFor } from "../scenario/engines.ts";
import { solving } from "../scenario/implementation.ts";
import { FORMAT, loadTrusted, msmTrial, ours } from "../scenario/ours.ts";
import {
  ALL_GROUPS,
  BLS12_377_G1,
  instanceOf,
  labels,
  type Problem,
  problems,
} from "../scenario/problems.ts";
import { type Contender, race } from "../scenario/race.ts";
import { ratio } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

const SETTINGS: [options: EngineOptions, atLeast: number, sizes: number[]][] = [
  [{ mode: "shared" }, 1.75, [14, 16, 18, 20]],
  [{ mode: "shared", backend: "simd" }, 1.75, [16]],
];

/** Two threads need both cores quiet at once, which takes more tries than one. */
const roundsAt = (size: number): number => (size <= 14 ? 61 : size <= 16 ? 35 : size <= 18 ? 11 : 5);

/**
 * The control: two one-thread engines that share nothing each do the whole MSM, at the same time. It gives the
 * time that their combined speed would take for one, which no way of dividing the work can beat by much.
 */
function twoEngines(problem: Problem, options: EngineOptions): Contender {
  return async (defer) => {
    const first = await solving(problem, ours(options))(defer);
    const engine = await createEngine(problem.curve, options);
    defer(() => engine.dispose());
    const instance = await instanceOf(problem, FORMAT);
    const second = msmTrial(await loadTrusted(engine, problem, instance.points, defer), instance);
    return async () => {
      const [a, b] = await Promise.all([first(), second()]);
      return 1 / (1 / a + 1 / b);
    };
  };
}

export const threads: Suite = {
  summary: "Two threads against one, on shared memory",
  runtimes: ["node", "chromium"],
  async run(bench) {
    for (const [options, atLeast, sizes] of SETTINGS) {
      for (const problem of problems(bench.groups(ALL_GROUPS, [BLS12_377_G1]), bench.sizes(sizes))) {
        await bench.measure(
          "Two threads against one",
          { ...labels(problem), Mode: options.mode },
          async () => {
            const [single, double] = [1, 2].map((threads) => ({ ...options, threads }));
            const contenders = {
              one: solving(problem, ours(single)),
              two: solving(problem, ours(double)),
              control: twoEngines(problem, single),
            };
            const { one, two, control } = await race(contenders, bench.rounds(roundsAt(problem.size)));
            return {
              Backend: (await engineFor(problem.curve, double)).info.backend,
              "One thread": one,
              "Two threads": two,
              "Speed-up": ratio(one, two, sizes.includes(problem.size) ? { atLeast } : {}),
              "Two separate engines": ratio(one, control),
            };
          },
        );
      }
    }
  },
};
