// Which wasm modules a test may use: `npm test` builds a covering subset, and `npm run test:full` all.
import type { Backend, Curve, Mode } from "msm-wasm";
import { QUICK_BUILDS, WASM_BUILDS } from "../../scripts/lib/wasm-builds.mjs";
import { full } from "./environment.ts";

export const builds = full ? WASM_BUILDS : QUICK_BUILDS;

/** Vesta stands for these in the quick run, where they give only one sum each. */
const BARELY_TESTED = full ? [] : ["grumpkin", "pallas"];

/** Whether a test may use an engine with these options. The defaults are what "auto" picks in Node 24. */
export function isBuilt(options: { curve: Curve; backend?: Backend; mode?: Mode }): boolean {
  const { curve, backend = "fma", mode = backend === "portable" ? "sharded" : "shared" } = options;
  const memory = mode === "shared" ? "shared" : "unshared";
  return (
    !BARELY_TESTED.includes(curve) && builds.some(({ name }) => name === `${curve}.${backend}.${memory}`)
  );
}
