// Two threads sum in a memory that grows under them, and are disposed of while idle and while busy.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { createEngine } from "msm-wasm/bn254";
import { generateInstance } from "msm-wasm/testing";

const options = { threads: 2, timeoutMs: 240_000 };
const format = "arkworks";
const TASKS = "/proc/self/task";

/** A parked thread shows only to the system. */
function workerThreads() {
  const isWorker = (task) => {
    try {
      return readFileSync(`${TASKS}/${task}/comm`, "utf8") === "Worker\n";
    } catch {
      return false;
    }
  };
  return existsSync(TASKS) ? readdirSync(TASKS).filter(isWorker).length : undefined;
}

const engine = await createEngine(options);
const report = { ...engine.info, whileRunning: workerThreads(), rightSums: [] };
const atFirst = await engine.memoryUsed();
let instance;
for (const n of [64, 2 ** 14]) {
  instance = await generateInstance(engine.g1, { n, format });
  const sum = await engine.g1.msm(instance.points, instance.scalars, { format, validate: "none" });
  report.rightSums.push(Buffer.compare(sum, instance.expected) === 0);
}
report.hasGrown = (await engine.memoryUsed()) > atFirst;
await engine.dispose();

const busy = await createEngine({ ...options, mode: "shared" }).catch((error) => {
  report.shared = error.code;
  return createEngine({ ...options, mode: "sharded" });
});
const bases = await busy.g1.loadBases(instance.points, { format, validate: "none" });
let disposal;
const onProgress = (fraction) => {
  if (fraction > 0) disposal ??= busy.dispose();
};
const jobs = Array(20).fill({ bases, scalars: instance.scalars });
report.interrupted = await busy.msmAll(jobs, { onProgress }).catch((error) => error.code);
await disposal;

for (let tries = 0; tries < 600 && workerThreads() > 0; tries++) await sleep(50);
console.log(JSON.stringify({ ...report, left: workerThreads() }));
