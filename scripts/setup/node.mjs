import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../lib/paths.mjs";
import { ask, run, which } from "../lib/process.mjs";
import { hasMicromamba, installFromConda } from "./conda.mjs";

/** Each has faults of its own in reading files. */
export const EARLY_NODES = ["20.12", "22.5"];

/**
 * The path of a Node of this version, such as 24 or "22.5", installed if the machine has none.
 * @param {number | string} version
 */
export async function ensureNode(version) {
  const folder = join(cache, `node-${version}`);
  const fromConda = join(folder, "bin", "node");
  const fromNpm = join(folder, "node_modules", "node", "bin", "node");
  const found = [process.execPath, which(["node"]), fromConda, fromNpm].find(
    (path) => path && ask([path, "--version"])?.startsWith(`v${version}.`),
  );
  if (found) return found;

  if (hasMicromamba()) {
    await installFromConda(folder, [`nodejs=${version}`]);
    return fromConda;
  }
  console.error(`Installing Node ${version} into ${folder}`);
  mkdirSync(folder, { recursive: true });
  await run(["npm", "install", "--prefix", folder, "--no-save", `node@${version}`], { cwd: folder });
  return fromNpm;
}
