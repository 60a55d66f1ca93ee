/** Writes what follows from the manifest, where TypeScript, bundlers or npm need it spelled out. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BACKENDS, BUILDS, CURVES, manifest } from "../lib/manifest.mjs";
import { root } from "../lib/paths.mjs";
import { circomSource } from "./circom-runtime.mjs";
import { packageExports } from "./entries.mjs";

const NOTICE =
  "// Written by scripts/compile/generate.mjs from crates/msm-core/manifest.json. Do not edit.\n";
const BUILD_NAMES = BUILDS.map(({ build }) => build);
const SNARKJS_CURVES = CURVES.filter((curve) => manifest.curves[curve].snarkjsName);

/** @param {string} curve */
const identifier = (curve) => curve.replaceAll("-", "_");
/** @param {string[]} names */
const union = (names) => names.map((name) => `"${name}"`).join(" | ");
/**
 * An object literal.
 * @param {string[]} keys
 * @param {(key: string) => string} value
 */
const table = (keys, value) => `{\n${keys.map((key) => `  "${key}": ${value(key)},\n`).join("")}}`;

/** Each table is an export of its own, so that a bundle holds only those that it uses. */
function facts() {
  const { curves } = manifest;
  return `
export type Curve = ${union(CURVES)};
/** The curves that snarkjs works on. */
export type SnarkjsCurve = ${union(SNARKJS_CURVES)};
export type Backend = ${union(BACKENDS)};
export type Build = ${union(BUILD_NAMES)};

export const CURVES: readonly Curve[] = ${JSON.stringify(CURVES)};
export const SNARKJS_CURVES: readonly SnarkjsCurve[] = ${JSON.stringify(SNARKJS_CURVES)};
/** Fastest first. */
export const BACKENDS: readonly Backend[] = ${JSON.stringify(BACKENDS)};
export const BUILDS: readonly Build[] = ${JSON.stringify(BUILD_NAMES)};

export const CURVE_TITLES: Record<Curve, string> = ${table(CURVES, (curve) => `"${curves[curve].title}"`)};
export const CURVE_GROUPS: Record<Curve, readonly ("g1" | "g2")[]> = ${table(CURVES, (curve) => JSON.stringify(curves[curve].groups))};
export const BASE_MODULI: Record<Curve, bigint> = ${table(CURVES, (curve) => `${curves[curve].base}n`)};
export const GROUP_ORDERS: Record<Curve, bigint> = ${table(CURVES, (curve) => `${curves[curve].scalar}n`)};
/** arkworks' generator of each scalar field. */
export const SCALAR_GENERATORS: Record<Curve, bigint> = ${table(CURVES, (curve) => `${curves[curve].scalarGenerator}n`)};
export const SNARKJS_NAMES = ${table(SNARKJS_CURVES, (curve) => `"${curves[curve].snarkjsName}"`)} as const;
`;
}

function assets() {
  /** @param {string} path */
  const locate = (path) => `() => new URL("../${path}", import.meta.url)`;
  const declarations = CURVES.map(
    (curve) => `
export const ${identifier(curve)}: Assets = {
  curve: "${curve}",
  wasm: ${table(BUILD_NAMES, (build) => locate(`wasm/${curve}.${build}.wasm`))},
  worker,
};`,
  );
  return `
import type { Curve, SnarkjsCurve } from "../manifest.ts";
import type { Assets, KzgAssets } from "../start/assets.ts";

const worker = ${locate("worker.js")};
${declarations.join("\n")}

export const KZG_ASSETS: KzgAssets = {
  wasm: ${table([...BACKENDS, "setup"], (name) => locate(`wasm/kzg.${name}.wasm`))},
  worker,
};

export const ASSETS: Record<Curve, Assets> = ${table(CURVES, identifier)};
export const SNARKJS_ASSETS: Record<SnarkjsCurve, Assets> = ${table(SNARKJS_CURVES, identifier)};
`;
}

/** @param {string} curve */
function entry(curve) {
  const { title, groups } = manifest.curves[curve];
  const engine = groups.includes("g2") ? "PairingEngine" : "Engine";
  return `
import { startEngine } from "../api/engine.ts";
import type { ${engine}, EngineOptions } from "../types.ts";
import { ${identifier(curve)} } from "./assets.ts";

/** Starts an engine for ${title}. */
export function createEngine(options?: EngineOptions): Promise<${engine}> {
  return startEngine(${identifier(curve)}, options);
}
`;
}

const publishedEntries = () => `
/** Loads each curve's entry of the built package. */
export const CURVE_ENTRIES = ${table(CURVES, (curve) => `() => import("msm-wasm/${curve}")`)};
`;

/**
 * @param {string} path Within the checkout.
 * @param {string} text
 */
function update(path, text) {
  const file = join(root, path);
  if (existsSync(file) && readFileSync(file, "utf8") === text) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Git ignores all of these but package.json. */
export function generateSources() {
  update("js/manifest.ts", NOTICE + facts());
  update("js/curves/assets.ts", NOTICE + assets());
  for (const curve of CURVES) update(`js/curves/${curve}.ts`, NOTICE + entry(curve));
  update("js/witness/embedded.ts", circomSource());
  update("tooling/curve-entries.ts", NOTICE + publishedEntries());
  const npmPackage = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  update("package.json", `${JSON.stringify({ ...npmPackage, exports: packageExports() }, null, 2)}\n`);
}
