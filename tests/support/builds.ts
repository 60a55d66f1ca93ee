// Which wasm modules a test may use: `npm test` builds a covering subset, and `npm run test:full` all.
import type { Backend, Curve, Mode } from "msm-wasm";
import { BACKENDS } from "../../js/manifest.ts";
import { QUICK_BUILDS, WASM_BUILDS } from "../../scripts/lib/wasm-builds.mjs";
import { full } from "./environment.ts";

export const builds = full ? WASM_BUILDS : QUICK_BUILDS;

/** Node has no wide arithmetic, so the suites that try each backend run once more in Bun, on that backend alone. */
export const backends = BACKENDS.filter((backend) => (backend === "wide") === "bun" in process.versions);

/** Vesta stands for these in the quick run, where they give only one sum each. */
const BARELY_TESTED = full ? [] : ["grumpkin", "pallas"];

/** Whether a test may use an engine with these options. The defaults are what "auto" picks here. */
export function isBuilt(options: { curve: Curve; backend?: Backend; mode?: Mode }): boolean {
  const { curve, backend = backends[0], mode = backend === "portable" ? "sharded" : "shared" } = options;
  const memory = mode === "shared" ? "shared" : "unshared";
  return (
    backends.includes(backend) &&
    !BARELY_TESTED.includes(curve) &&
    builds.some(({ name }) => name === `${curve}.${backend}.${memory}`)
  );
}
