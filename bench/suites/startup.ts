import type { Bases, Engine } from "msm-wasm";
import { CREATE_ENGINE } from "../scenario/engines.ts";
import { download } from "../scenario/host.ts";
import { FORMAT, loadTrusted, msmTrial } from "../scenario/ours.ts";
import { BLS12_377_G1, type Instance, instanceOf, labels, type Problem } from "../scenario/problems.ts";
import { race, type Trial, withCleanUp } from "../scenario/race.ts";
import { type Cell, figure, type Row, ratio } from "../scenario/results.ts";
import { atUsualSize, type Bench, type Suite } from "../scenario/suite.ts";

const { curve } = BLS12_377_G1;

/** A runtime shares compiled code between equal modules, so inputs come from one that is not being timed. */
const INPUT_MAKER = { backend: "portable" } as const;

async function fillHttpCache(): Promise<void> {
  await download("/dist/worker.js");
  for (const backend of ["fma", "simd"]) await download(`/dist/wasm/${curve}.${backend}.shared.wasm`);
}

async function coldStart(bench: Bench, problem: Problem): Promise<Row["cells"]> {
  const instance = await instanceOf(problem, FORMAT, INPUT_MAKER);
  await fillHttpCache();
  const marks = [performance.now()];
  await using engine: Engine = await CREATE_ENGINE[curve]();
  marks.push(performance.now());
  const bases = await engine.g1.loadBases(instance.points, { format: FORMAT });
  marks.push(performance.now());

  const trial = msmTrial(bases, instance);
  const first = figure(await trial(), "ms");
  const { warm } = await race({ warm: () => trial }, bench.rounds(3));
  return {
    Engine: `${engine.info.backend}, ${engine.info.mode}, ${engine.info.threads} threads`,
    createEngine: figure(marks[1] - marks[0], "ms", bench.runtime === "chromium" ? { atMost: 150 } : {}),
    loadBases: figure(marks[2] - marks[1], "ms"),
    "First MSM": first,
    "Warm MSM": warm,
    "First over warm": ratio(first, warm, atUsualSize(problem.size, { atMost: 1.3 })),
  };
}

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

export const startup: Suite = {
  summary: "Start-up, the first call, pauses of the calling thread, and aborting",
  runtimes: ["node", "chromium"],
  async run(bench) {
    const [coldSize, longSize = coldSize] = bench.sizes([16, 18]);
    const cold = { ...BLS12_377_G1, size: coldSize };
    await bench.measure("A cold start with default options", labels(cold), () => coldStart(bench, cold));

    const long = { ...BLS12_377_G1, size: longSize };
    for (const mode of ["shared", "sharded"] as const) {
      await bench.measure("During a long MSM", { ...labels(long), Mode: mode }, () =>
        withCleanUp(async (defer) => {
          const instance = await instanceOf(long, FORMAT);
          const engine = await CREATE_ENGINE[curve]({ mode });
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
