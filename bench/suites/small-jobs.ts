import type { Engine } from "msm-wasm";
import { expectedSum, generateScalars } from "msm-wasm/testing";
import { createEngine, engineFor, ONE_THREAD } from "../scenario/engines.ts";
import { memoize } from "../scenario/memoize.ts";
import { FORMAT, loadTrusted } from "../scenario/ours.ts";
import type { Package } from "../scenario/packages.ts";
import { BLS12_381_G1, instanceOf, SCALAR_BYTES } from "../scenario/problems.ts";
import {
  type Contender,
  checkAnswer,
  type Defer,
  race,
  type Trial,
  timed,
  warmUp,
  withCleanUp,
} from "../scenario/race.ts";
import { figure, mebibytes, medianRatio, medianTime } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

const { curve } = BLS12_381_G1;

/** Other scalars for each job, and their sum. */
const jobsOf = memoize(async (count: number, size: number) => {
  const { g1 } = await engineFor(curve, {});
  const all = await generateScalars(g1, { n: count * 2 ** size });
  const bytes = SCALAR_BYTES * 2 ** size;
  const jobs = Array.from({ length: count }, async (_, i) => {
    const scalars = all.slice(i * bytes, (i + 1) * bytes);
    return { scalars, expected: await expectedSum(g1, { scalars, output: FORMAT }) };
  });
  return Promise.all(jobs);
});

async function allInOneCall(engine: Engine, count: number, size: number, defer: Defer): Promise<Trial> {
  const { points } = await instanceOf({ ...BLS12_381_G1, size }, FORMAT);
  const bases = await loadTrusted(engine, BLS12_381_G1, points, defer);
  const jobs = await jobsOf(count, size);
  return () =>
    timed(
      () => engine.msmAll(jobs.map(({ scalars }) => ({ bases, scalars }))),
      (sums) => {
        for (const [i, { expected }] of jobs.entries()) checkAnswer(sums[i] as Uint8Array, expected);
      },
    );
}

export const smallJobs: Suite = {
  summary: "Many small MSMs in one msmAll: their memory, and their time against the packed build",
  runtimes: ["node"],
  async run(bench) {
    const [many, few] = bench.settings.smoke ? [16, 4] : [1024, 128];
    for (const mode of ["shared", "sharded", "inline"] as const) {
      await bench.measure(`${many} jobs of 256 points on BLS12-381 G1, in a new engine`, { Mode: mode }, () =>
        withCleanUp(async (defer) => {
          const engine = await createEngine(curve, { mode });
          defer(() => engine.dispose());
          const trial = await allInOneCall(engine, many, 8, defer);
          return {
            Threads: `${engine.info.threads}`,
            Time: figure(await trial(), "ms"),
            Memory: mebibytes(await engine.memoryUsed(), { atMost: 64 }),
          };
        }),
      );
    }
    if (!bench.settings.against) return;

    await bench.measure(`${few} jobs of 64 points on BLS12-381 G1, on one thread: medians`, {}, async () => {
      const contender =
        (from: Package): Contender =>
        async (defer) => {
          const trial = await allInOneCall(await engineFor(curve, ONE_THREAD, from), few, 6, defer);
          await warmUp(trial);
          return trial;
        };
      const { now, packed } = await race(
        { now: contender("ours"), packed: contender("packed") },
        bench.rounds(15),
      );
      return {
        "Packed build": medianTime(packed),
        "This build": medianTime(now),
        "Speed-up": medianRatio(packed, now, { atLeast: 1.25 }),
      };
    });
  },
};
