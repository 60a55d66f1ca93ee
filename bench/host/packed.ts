import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/paths.mjs";
import { run } from "../../scripts/lib/process.mjs";

/** Where scenario/packages.ts looks for the build to race. */
export const PACKED = join(root, "build", "bench", "packed");

export async function unpack(tarball: string): Promise<void> {
  rmSync(PACKED, { recursive: true, force: true });
  mkdirSync(PACKED, { recursive: true });
  await run(["tar", "-xzf", tarball, "--strip-components=1", "-C", PACKED]);
}
