import { compute } from "../compute.js";
import { createEngine } from "../node_modules/msm-wasm/dist/browser/bn254.js";
import { lastRun } from "../node_modules/msm-wasm/dist/browser/testing.js";

globalThis.violations = [];
addEventListener("securitypolicyviolation", (event) => violations.push(event.violatedDirective));

globalThis.run = (job) => compute({ createEngine, lastRun }, job);
globalThis.runWithModuleWorkers = (job) =>
  compute({ createEngine, lastRun }, job, {
    createWorker: () => new Worker("/node_modules/msm-wasm/dist/worker.js", { type: "module" }),
  });
