import { parseArgs } from "node:util";
import { BACKENDS, BUILDS, CURVES } from "./manifest.mjs";
import { ScriptError } from "./process.mjs";

/** @typedef {{ name: string, curve: string } & (typeof BUILDS)[number]} WasmBuild */

/**
 * `msm-wasm/kzg` has a module for each backend, which `--curve kzg` chooses.
 * @type {WasmBuild[]}
 */
export const KZG_BUILDS = BACKENDS.map((backend) => ({
  name: `kzg.${backend}`,
  curve: "kzg",
  build: backend,
  backend,
  memory: "unshared",
}));

/**
 * Ethereum's setup: a module without code, which any of those makes.
 * @type {WasmBuild}
 */
export const KZG_SETUP = {
  name: "kzg.setup",
  curve: "kzg",
  build: "setup",
  backend: "none",
  memory: "unshared",
};

/**
 * Every wasm module of the package.
 * @type {WasmBuild[]}
 */
export const WASM_BUILDS = [
  ...CURVES.flatMap((curve) => BUILDS.map((build) => ({ name: `${curve}.${build.build}`, curve, ...build }))),
  ...KZG_BUILDS,
  KZG_SETUP,
];

/**
 * What `npm test` builds: every module that Node runs of a large and a small field, both memories for the prover's
 * other curve, the ones that Node picks for the remaining curves and for KZG, and one `wide` module.
 */
export const QUICK_BUILDS = WASM_BUILDS.filter(({ name }) =>
  /^((bls12-377|bn254)\.(?!wide).*|bn254\.wide\.shared|bls12-381\.fma.*|\w+\.fma\.shared|kzg\.(fma|setup))$/.test(
    name,
  ),
);

/**
 * The modules that `--curve`, `--backend`, `--shared`, `--unshared` and `--quick` leave.
 * @param {string[]} args
 */
export function selectBuilds(args) {
  const curves = [...CURVES, "kzg"];
  const { values } = parseArgs({
    args,
    options: {
      curve: { type: "string", multiple: true, default: curves },
      backend: { type: "string", multiple: true, default: BACKENDS },
      shared: { type: "boolean", default: false },
      unshared: { type: "boolean", default: false },
      quick: { type: "boolean", default: false },
    },
  });
  refuseUnknown("curve", values.curve, curves);
  refuseUnknown("backend", values.backend, BACKENDS);
  const builds = (values.quick ? QUICK_BUILDS : WASM_BUILDS).filter(
    ({ curve, backend, memory }) =>
      values.curve.includes(curve) &&
      values.backend.includes(backend) &&
      (values[memory] || values.shared === values.unshared),
  );
  if (builds.length === 0)
    throw new ScriptError("There is no such module. The portable backend has no shared build.", 2);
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
