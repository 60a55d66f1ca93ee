import { toolchain } from "../toolchain.mjs";
import { compileWasm } from "./compile-wasm.mjs";
import { run } from "./process.mjs";
import { WASM_BUILDS } from "./wasm-builds.mjs";

/**
 * Brings `dist/` up to date, compiling only these wasm modules. Resolves to an environment with Node 24.
 * @param {import("./wasm-builds.mjs").WasmBuild[]} [builds]
 */
export async function buildPackage(builds = WASM_BUILDS) {
  const env = await toolchain({ node: true });
  await compileWasm(builds);
  await run(["node", "scripts/build-js.mjs"], { env });
  return env;
}
