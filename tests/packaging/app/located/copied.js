// For a bundler that leaves assets behind: the app copies them to a folder, and says where it is.
import * as api from "../api.js";
import { compute } from "../compute.js";

globalThis.run = (job) =>
  compute(api, job, { locateWasm: (file) => `assets/${file}`, workerUrl: "assets/worker.js" });
