import { ONE_THREAD } from "../scenario/engines.ts";
import { solving } from "../scenario/implementation.ts";
import { ours } from "../scenario/ours.ts";
import { BLS12_377_G1, labels, problems } from "../scenario/problems.ts";
import { race } from "../scenario/race.ts";
import { saving } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

export const accumulators: Suite = {
  summary: "Edwards against XYZZ against batch-affine",
  runtimes: ["node"],
  async run(bench) {
    for (const problem of problems([BLS12_377_G1], bench.sizes([8, 12, 16]))) {
      // The papers compare without GLV. Left undefined, the planner uses it wherever it exists and pays.
      for (const glv of [false, undefined]) {
        const label = { ...labels(problem), GLV: glv === false ? "off" : "as planned" };
        await bench.measure("Each accumulator forced, on one thread", label, async () => {
          const [xyzz, edwards, affine] = (["xyzz", "edwards", "affine"] as const).map((accumulator) =>
            solving(problem, ours(ONE_THREAD, { accumulator, glv })),
          );
          const times = await race({ xyzz, edwards, affine }, bench.rounds(5));
          return {
            XYZZ: times.xyzz,
            Edwards: times.edwards,
            "Batch-affine": times.affine,
            "Edwards saves": saving(times.xyzz, times.edwards),
            "Batch-affine saves": saving(times.xyzz, times.affine),
          };
        });
      }
    }
  },
};
