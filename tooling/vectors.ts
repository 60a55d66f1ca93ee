import { join } from "node:path";

/** The folder of public test data. Whatever needs it is skipped without it. */
export const vectors = process.env.MSM_VECTORS || undefined;

export function vectorPath(...parts: string[]): string {
  if (!vectors) throw new Error("MSM_VECTORS is not set. Skip this test when `vectors` is undefined.");
  return join(vectors, ...parts);
}
