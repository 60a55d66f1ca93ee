import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../lib/paths.mjs";
import { run, ScriptError } from "../lib/process.mjs";

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * Installs the npm packages that a folder's lock file names, unless they are there.
 * @param {import("../lib/process.mjs").Environment} env
 * @param {string} [folder]
 */
export async function ensurePackages(env, folder = root) {
  /** @type {Record<string, { version: string, optional?: boolean }>} */
  const locked = readJson(join(folder, "package-lock.json")).packages;
  const complete = Object.entries(locked).every(([path, { version, optional }]) => {
    const manifest = join(folder, path, "package.json");
    return path === "" || optional || (existsSync(manifest) && readJson(manifest).version === version);
  });
  if (complete) return;
  const modules = join(folder, "node_modules");
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new ScriptError(`${modules} lacks packages. It is a link, so run "npm ci" where it leads.`);
  }
  console.error(`Installing npm packages into ${modules}`);
  await run(["npm", "ci", "--include=dev", "--ignore-scripts"], { env, cwd: folder });
}
