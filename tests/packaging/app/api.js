export { createEngine } from "msm-wasm/bn254";
export { lastRun } from "msm-wasm/testing";
