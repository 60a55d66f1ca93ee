import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths.mjs";

/** @typedef {"shared" | "unshared"} Memory */

/**
 * @typedef {object} CurveEntry
 * @property {string} title
 * @property {string[]} groups
 * @property {string} base The base field's modulus, in hexadecimal.
 * @property {string} scalar The groups' order, in hexadecimal.
 * @property {number} scalarGenerator
 * @property {string} [snarkjsName]
 */

/**
 * The one list of curves, and of backends, fastest first.
 * @type {{ curves: Record<string, CurveEntry>, backends: Record<string, { memories: Memory[] }> }}
 */
export const manifest = JSON.parse(readFileSync(join(root, "crates", "msm-core", "manifest.json"), "utf8"));

export const CURVES = Object.keys(manifest.curves);
export const BACKENDS = Object.keys(manifest.backends);

/** @type {Memory[]} */
export const MEMORIES = ["shared", "unshared"];

/** The builds that each curve has. */
export const BUILDS = Object.entries(manifest.backends).flatMap(([backend, { memories }]) =>
  memories.map((memory) => ({ build: `${backend}.${memory}`, backend, memory })),
);
