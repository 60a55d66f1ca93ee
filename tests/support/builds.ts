// Which wasm modules a test may use: `npm test` builds a covering subset, and `npm run test:full` all.
import type { Backend, Curve, Mode } from "msm-wasm";
import { QUICK_BUILDS, WASM_BUILDS } from "../../scripts/lib/wasm-builds.mjs";
import { full } from "./environment.ts";

export const builds = full ? WASM_BUILDS : QUICK_BUILDS;

/** Whether an engine with these options has its module. The defaults are what "auto" picks in Node 24. */
export function isBuilt(options: { curve: Curve; backend?: Backend; mode?: Mode }): boolean {
  const { curve, backend = "fma", mode = backend === "portable" ? "sharded" : "shared" } = options;
  const memory = mode === "shared" ? "shared" : "unshared";
  return builds.some(({ name }) => name === `${curve}.${backend}.${memory}`);
}
