import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../lib/paths.mjs";
import { ask, run, which } from "../lib/process.mjs";
import { hasMicromamba, installFromConda } from "./conda.mjs";

/**
 * The path of a Node of this major version, installed if the machine has none.
 * @param {number} major
 */
export async function ensureNode(major) {
  const folder = join(cache, `node-${major}`);
  const fromConda = join(folder, "bin", "node");
  const fromNpm = join(folder, "node_modules", "node", "bin", "node");
  const found = [process.execPath, which(["node"]), fromConda, fromNpm].find(
    (path) => path && ask([path, "--version"])?.startsWith(`v${major}.`),
  );
  if (found) return found;

  if (hasMicromamba()) {
    await installFromConda(folder, [`nodejs=${major}`]);
    return fromConda;
  }
  console.error(`Installing Node ${major} into ${folder}`);
  mkdirSync(folder, { recursive: true });
  await run(["npm", "install", "--prefix", folder, "--no-save", `node@${major}`], { cwd: folder });
  return fromNpm;
}
