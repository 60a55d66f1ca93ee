import { ONE_THREAD } from "../scenario/engines.ts";
import { solving } from "../scenario/implementation.ts";
import { ours } from "../scenario/ours.ts";
import { BLS12_377_G1, problems } from "../scenario/problems.ts";
import { race, timed, warmUp } from "../scenario/race.ts";
import { figure, numberIn } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";
import { kernelsOf } from "./field.ts";

const ORDER_BITS = 253;
const LANES = 4;
const MULTIPLICATIONS = 100_000;
/** `SCAN` and `SCHEDULE` of plan/cost.rs, in nanoseconds, which the fitted constants leave out. */
const [SCAN, SCHEDULE] = [2, 10];

/** Additions of a base to a bucket, and of two buckets, as plan/cost.rs counts them. */
function additions(size: number, window: number): [filling: number, reducing: number] {
  const [windows, buckets] = [ORDER_BITS / window, 2 ** (window - 1)];
  return [windows * (2 ** size - buckets), windows * 2 * buckets];
}

/** A narrow window is nearly all filling and a wide one mostly reducing, so two times give both costs. */
export const costs: Suite = {
  summary: "Fits the planner's costs of an addition, for crates/msm-core/src/plan/cost.rs",
  runtimes: ["node"],
  programs: ["field-simd", "field-fma"],
  async run(bench) {
    const [size] = bench.sizes([14]);
    const [problem] = problems([BLS12_377_G1], [size]);
    const windows = [Math.floor(size / 2), size];
    for (const backend of ["fma", "simd"] as const) {
      for (const accumulator of ["affine", "xyzz", "edwards"] as const) {
        const label = { Backend: backend, Constant: `${accumulator.toUpperCase()}_MULS` };
        await bench.measure(
          "An addition on BLS12-377 G1, in multiplications of one lane",
          label,
          async () => {
            const [narrow, wide] = windows.map((window) =>
              solving(problem, ours({ ...ONE_THREAD, backend }, { accumulator, window, glv: false })),
            );
            const multiply = async () => {
              const { lanes } = await kernelsOf(`field-${backend}`);
              const trial = () =>
                timed(
                  () => lanes(MULTIPLICATIONS),
                  () => {},
                );
              await warmUp(trial);
              return trial;
            };
            const times = await race({ narrow, wide, multiply }, bench.rounds(5));
            const mul = (1e6 * numberIn(times.multiply)) / (MULTIPLICATIONS * LANES);
            const [[a, b], [c, d]] = windows.map((window) => additions(size, window));
            const [s, t] = [times.narrow, times.wide].map(
              (time, index) => 1e6 * numberIn(time) - (SCAN * 2 ** size * ORDER_BITS) / windows[index],
            );
            const inMuls = (nanos: number) => figure((nanos / (a * d - b * c) - SCHEDULE) / mul, "x");
            return {
              "A multiplication": figure(mul, "ns"),
              "Base and bucket": inMuls(s * d - b * t),
              "Two buckets": inMuls(a * t - s * c),
            };
          },
        );
      }
    }
  },
};
