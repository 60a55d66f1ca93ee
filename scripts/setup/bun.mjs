import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../lib/paths.mjs";
import { run } from "../lib/process.mjs";

/** Bun runs on Safari's engine. 1.3.3 has that of Safari 26.2, and neither can end a thread parked in wasm. */
const EARLY_BUNS = ["1.3.3", "1.3.14"];
/** The first with wide arithmetic, which Node 24 has not. */
export const WIDE_BUN = "1.5.0";
export const BUN_VERSIONS = [...EARLY_BUNS, WIDE_BUN];

/** Bun's own package of its binary for this machine. */
const PACKAGE = `@oven/bun-${process.platform}-${process.arch === "arm64" ? "aarch64" : process.arch}`;

/** @param {string} version */
const folderOf = (version) => join(cache, `bun-${version}`);

/** @param {string} version */
export const bunPath = (version) => join(folderOf(version), "node_modules", PACKAGE, "bin", "bun");

export async function ensureBuns() {
  for (const version of BUN_VERSIONS.filter((wanted) => !existsSync(bunPath(wanted)))) {
    const folder = folderOf(version);
    console.error(`Installing Bun ${version} into ${folder}`);
    mkdirSync(folder, { recursive: true });
    await run(["npm", "install", "--prefix", folder, "--no-save", `${PACKAGE}@${version}`], { cwd: folder });
  }
}
