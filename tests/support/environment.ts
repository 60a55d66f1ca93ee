export { root } from "../../scripts/lib/paths.mjs";
export { vectorPath, vectors } from "../../tooling/vectors.ts";

/** Whether to run the slow tests too, as `npm run test:full` does. */
export const full = process.env.MSM_FULL === "1";

/** A real Node 20, the oldest that the package supports. `npm test` provides it. */
export const node20 = process.env.MSM_NODE_20;

/** Every fuzzer draws its cases from this, so a failure repeats and another seed tries others. */
export const fuzzSeed = Number(process.env.MSM_FUZZ_SEED ?? 1);
