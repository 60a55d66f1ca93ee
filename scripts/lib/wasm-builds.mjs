import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { root } from "./paths.mjs";
import { ScriptError } from "./process.mjs";

/** @typedef {"shared" | "unshared"} Memory */
/** @typedef {{ name: string, curve: string, backend: string, memory: Memory }} WasmBuild */

/** A curve is shipped if it has an entry point. */
export const CURVES = readdirSync(join(root, "js", "curves")).map((file) => basename(file, ".ts"));

const BACKENDS = ["fma", "simd", "portable"];

/** @type {Memory[]} */
export const MEMORIES = ["shared", "unshared"];

/**
 * Every wasm module of the package. The `portable` backend has no shared one.
 * @type {WasmBuild[]}
 */
export const WASM_BUILDS = CURVES.flatMap((curve) =>
  BACKENDS.flatMap((backend) =>
    MEMORIES.map((memory) => ({ name: `${curve}.${backend}.${memory}`, curve, backend, memory })),
  ),
).filter(({ backend, memory }) => backend !== "portable" || memory === "unshared");

/**
 * The modules that `--curve`, `--backend`, `--shared` and `--unshared` leave.
 * @param {string[]} args
 */
export function selectBuilds(args) {
  const { values } = parseArgs({
    args,
    options: {
      curve: { type: "string", multiple: true, default: CURVES },
      backend: { type: "string", multiple: true, default: BACKENDS },
      shared: { type: "boolean", default: false },
      unshared: { type: "boolean", default: false },
    },
  });
  refuseUnknown("curve", values.curve, CURVES);
  refuseUnknown("backend", values.backend, BACKENDS);
  const builds = WASM_BUILDS.filter(
    ({ curve, backend, memory }) =>
      values.curve.includes(curve) &&
      values.backend.includes(backend) &&
      (values[memory] || values.shared === values.unshared),
  );
  if (builds.length === 0) throw new ScriptError("The portable backend has no shared build.", 2);
  return builds;
}

/**
 * @param {string} option
 * @param {string[]} given
 * @param {string[]} known
 */
function refuseUnknown(option, given, known) {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new ScriptError(`There is no ${option} "${unknown}". Choose from ${known.join(", ")}.`, 2);
}
