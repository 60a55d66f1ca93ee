import { run } from "../lib/process.mjs";
import { WASM_BUILDS } from "../lib/wasm-builds.mjs";
import { toolchain } from "../toolchain.mjs";
import { compileWasm } from "./compile-wasm.mjs";

/**
 * Brings `dist/` up to date, compiling only these wasm modules. Resolves to an environment with Node 24.
 * @param {import("../lib/wasm-builds.mjs").WasmBuild[]} [builds]
 * @param {string[]} [options] For build-js.mjs.
 */
export async function buildPackage(builds = WASM_BUILDS, options = []) {
  const env = await toolchain({ node: true });
  await compileWasm(builds);
  await run(["node", "scripts/build-js.mjs", ...options], { env });
  return env;
}
