import * as api from "../api.js";
import { askWorker } from "../ask-worker.js";
import { compute } from "../compute.js";

globalThis.run = (job) => compute(api, job);
globalThis.runInOwnWorker = (job) =>
  askWorker(new Worker(new URL("./own-worker.js", import.meta.url), { type: "module" }), job);
