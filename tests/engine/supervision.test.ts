import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { createEngine } from "msm-wasm/bls12-377";
import { injectTrap } from "msm-wasm/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { full, root } from "../support/environment.ts";
import {
  expectRefusal,
  expectRightSum,
  format,
  loadedInstance,
  MODES,
  PATIENT,
  startEngine,
  streamOf,
  watchWorkers,
} from "./support.ts";

test.each([
  ["shared", 0],
  ["shared", 1],
  ["shared", 2],
  ["sharded", 0],
  ["sharded", 2],
  ["inline", 0],
])("in %s mode, a panic in worker %d rejects every call and ends all workers", async (mode, worker) => {
  const workers = watchWorkers();
  const engine = await startEngine({ mode, threads: 3 });
  const { bases, points, scalars } = await loadedInstance(engine.g1, 1000);
  await injectTrap(engine, worker);
  const pending = [
    engine.g1.loadBases(streamOf(new Uint8Array(), { stall: true }), { format }),
    bases.msm(scalars),
    engine.g1.msm(points, scalars, { format }),
  ];
  await Promise.all(pending.map((call) => expectRefusal(call, "WORKER_FAILED", /unreachable/)));
  await expectRefusal(bases.msm(scalars), "WORKER_FAILED", /new engine/);
  await workers.allGone();
});

test.each(["shared", "sharded"])("in %s mode, a worker that is killed fails the engine", async (mode) => {
  const workers = watchWorkers();
  const engine = await startEngine({ mode });
  const { bases, scalars } = await loadedInstance(engine.g1, 1000);
  const running = engine.msmAll(Array(2000).fill({ bases, scalars }));
  workers.started[1].terminate();
  await expectRefusal(running, "WORKER_FAILED", /exited/);
  await workers.allGone();
});

test("a worker that falls silent fails the engine after a minute", async () => {
  const workers = watchWorkers();
  const engine = await startEngine({ mode: "sharded" });
  workers.started[1].postMessage = () => {};
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const asking = expectRefusal(engine.memoryUsed(), "WORKER_FAILED", /silent/);
  vi.advanceTimersByTime(61_000);
  await asking;
});

test("engines with differing thread counts leave no worker", async () => {
  const workers = watchWorkers();
  let threadsInAll = 0;
  for (let cycle = 0; cycle < (full ? 50 : 12); cycle++) {
    const threads = 1 + (cycle % 3);
    await using engine = await createEngine({ mode: MODES[cycle % 2], threads, ...PATIENT });
    await expectRightSum(engine.g1, 8);
    threadsInAll += threads;
  }
  expect(workers.started).toHaveLength(threadsInAll);
  expect(workers.alive.size).toBe(0);
});

test.each(MODES)(
  "a script in %s mode lives until its answer, and then exits without dispose",
  async (mode) => {
    // No top-level await, which would hide an early exit behind another status.
    const script = `
    const { createEngine } = require("msm-wasm/bls12-377");
    const { generateInstance } = require("msm-wasm/testing");
    createEngine({ mode: "${mode}", threads: 2, timeoutMs: 240000 }).then(async ({ g1 }) => {
      const { points, scalars, expected } = await generateInstance(g1, { n: 2000, format: "arkworks" });
      console.log(Buffer.compare(await g1.msm(points, scalars, { format: "arkworks" }), expected));
    });`;
    const output = await promisify(execFile)(process.execPath, ["-e", script], {
      cwd: root,
      timeout: 25_000,
    });
    expect(output).toEqual({ stdout: "0\n", stderr: "" });
  },
);
