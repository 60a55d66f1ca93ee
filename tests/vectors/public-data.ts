import { readFileSync } from "node:fs";
import { describe } from "vitest";
import { backends } from "../msm/support/matrix.ts";
import { full, vectorPath, vectors } from "../support/environment.ts";

export const readVector = (file) => new Uint8Array(readFileSync(vectorPath(file)));
export const readText = (file) => readFileSync(vectorPath(file), "utf8");
export const readJson = (file) => JSON.parse(readText(file));

/** A suite that reads public data, or a skipped one that says why. */
export function describeVectors(name, suite) {
  describe.runIf(vectors)(vectors ? name : `${name} (skipped: MSM_VECTORS is not set)`, suite);
}

/** The same on one backend, or on each under MSM_FULL. */
export function describeOnBackend(name, usualBackend, suite) {
  for (const backend of full ? backends : [usualBackend])
    describeVectors(`${name}, ${backend}`, () => suite(backend));
}
