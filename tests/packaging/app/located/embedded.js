// A page from file:// may neither fetch a file nor start a worker from one, so both are part of its script.
import wasm from "msm-wasm/wasm/bn254.simd.unshared.wasm" with { type: "bytes" };
import workerSource from "msm-wasm/worker.js" with { type: "text" };
import * as api from "../api.js";
import { compute } from "../compute.js";

const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));

globalThis.run = (job) =>
  compute(api, job, {
    backend: "simd",
    mode: "sharded",
    locateWasm: () => wasm,
    createWorker: () => new Worker(workerUrl),
  });
