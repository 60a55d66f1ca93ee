import { createEngine, TWO_THREADS } from "../scenario/engines.ts";
import { warmedUp } from "../scenario/implementation.ts";
import { FORMAT, loadTrusted, msmTrial, ours } from "../scenario/ours.ts";
import { ALL_GROUPS, BLS12_377_G1, BN254_G1, instanceOf, labels, problems } from "../scenario/problems.ts";
import { race, withCleanUp } from "../scenario/race.ts";
import { figure, mebibytes, numberIn } from "../scenario/results.ts";
import { type Suite, USUAL_SIZE } from "../scenario/suite.ts";

export const scaling: Suite = {
  summary: "Time and memory at 2^16, 2^20 and 2^22 points",
  runtimes: ["node"],
  async run(bench) {
    const usualMicroseconds = new Map<string, number>();
    for (const problem of problems(
      bench.groups(ALL_GROUPS, [BLS12_377_G1, BN254_G1]),
      bench.sizes([16, 20, 22]),
    )) {
      const { curve, size } = problem;
      const label = labels(problem);
      await bench.measure("Two threads, a new engine for each row", label, () =>
        withCleanUp(async (defer) => {
          await warmedUp(ours(TWO_THREADS), problem);
          const uniform = await instanceOf(problem, FORMAT);
          const witness = await instanceOf({ ...problem, distribution: "witness" }, FORMAT);
          const engine = await createEngine(curve, TWO_THREADS);
          defer(() => engine.dispose());
          const bases = await loadTrusted(engine, problem, uniform.points, defer);
          const times = await race(
            { uniform: () => msmTrial(bases, uniform), witness: () => msmTrial(bases, witness) },
            bench.rounds(size > USUAL_SIZE ? 3 : 9),
          );

          const microseconds = (1000 * numberIn(times.uniform)) / 2 ** size;
          if (size === USUAL_SIZE) usualMicroseconds.set(label.Group, microseconds);
          const atMost = size > USUAL_SIZE ? usualMicroseconds.get(label.Group) : undefined;
          const hasMemoryTarget = curve === "bls12-377" && problem.group === "g1" && size === 20;
          return {
            Uniform: times.uniform,
            "For each point": figure(microseconds, "µs", { atMost }),
            "Like a witness": times.witness,
            "All wasm memory": mebibytes(await engine.memoryUsed(), hasMemoryTarget ? { atMost: 450 } : {}),
          };
        }),
      );
    }
  },
};
