import { rmSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../lib/paths.mjs";
import { run, which } from "../lib/process.mjs";

export const hasMicromamba = () => which(["micromamba"]) !== undefined;

/**
 * Installs conda-forge packages into a folder of their own, replacing what an interrupted run left there.
 * @param {string} folder
 * @param {string[]} packages
 */
export async function installFromConda(folder, packages) {
  console.error(`Installing ${packages.join(", ")} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  await run([
    ...["micromamba", "create", "--yes", "--root-prefix", join(cache, "micromamba"), "--prefix", folder],
    ...["--override-channels", "--channel", "conda-forge", ...packages],
  ]);
}
