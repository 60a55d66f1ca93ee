import { join } from "node:path";

export { root } from "../../scripts/lib/paths.mjs";

/** Whether to run the slow tests too, as `npm run test:full` does. */
export const full = process.env.MSM_FULL === "1";

/** A real Node 20, the oldest that the package supports. `npm test` provides it. */
export const node20 = process.env.MSM_NODE_20;

/** The folder of public test data. Tests that need it are skipped without it. */
export const vectors = process.env.MSM_VECTORS || undefined;

export function vectorPath(...parts: string[]): string {
  if (!vectors) throw new Error("MSM_VECTORS is not set. Skip this test when `vectors` is undefined.");
  return join(vectors, ...parts);
}
