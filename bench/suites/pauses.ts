import type { Bases } from "msm-wasm";
import { createEngine } from "../scenario/engines.ts";
import { FORMAT, loadTrusted, msmTrial } from "../scenario/ours.ts";
import { BLS12_377_G1, type Instance, instanceOf, labels } from "../scenario/problems.ts";
import { type Trial, withCleanUp } from "../scenario/race.ts";
import { type Cell, figure } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

/** No task on this thread is longer than the longest wait between two ticks of a quick timer. */
async function longestPause(trial: Trial): Promise<{ ms: number; pause: number }> {
  let pause = 0;
  let lastTick = performance.now();
  function tick(): void {
    pause = Math.max(pause, performance.now() - lastTick);
    lastTick = performance.now();
  }
  const timer = setInterval(tick, 4);
  const ms = await trial().finally(() => clearInterval(timer));
  tick();
  return { ms, pause };
}

/** From an abort until the engine has answered another, empty, MSM. */
async function freeAfterAbort(bases: Bases, { scalars }: Instance, abortAfterMs: number): Promise<Cell> {
  const controller = new AbortController();
  const finished = bases.msm(scalars, { signal: controller.signal }).then(
    () => true,
    () => false,
  );
  await new Promise((resolve) => setTimeout(resolve, abortAfterMs));
  const start = performance.now();
  controller.abort();
  await bases.msm([], { offset: 0 });
  const ms = performance.now() - start;
  return (await finished) ? "ended first" : figure(ms, "ms", { atMost: 200 });
}

export const pauses: Suite = {
  summary: "Pauses of the calling thread, and aborting",
  runtimes: ["node", "chromium"],
  async run(bench) {
    const [size] = bench.sizes([18]);
    const long = { ...BLS12_377_G1, size };
    for (const mode of ["shared", "sharded"] as const) {
      await bench.measure("During a long MSM", { ...labels(long), Mode: mode }, () =>
        withCleanUp(async (defer) => {
          const instance = await instanceOf(long, FORMAT);
          const engine = await createEngine(long.curve, { mode });
          defer(() => engine.dispose());
          const bases = await loadTrusted(engine, long, instance.points, defer);
          const { ms, pause } = await longestPause(msmTrial(bases, instance));
          return {
            MSM: figure(ms, "ms"),
            "Longest pause of the caller": figure(pause, "ms", { atMost: 50 }),
            "Free after an abort": await freeAfterAbort(bases, instance, ms / 3),
          };
        }),
      );
    }
  },
};
