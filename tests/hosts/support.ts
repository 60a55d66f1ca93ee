import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { createContext, Script } from "node:vm";
import { transformSync } from "esbuild";
import { root } from "../support/environment.ts";

/** Runs a script of this folder to its own end, and gives the JSON that it prints. */
export async function runScript(runtime, script, args = [], timeout = 240_000) {
  const options = { cwd: import.meta.dirname, env: { ...process.env, DO_NOT_TRACK: "1" }, timeout };
  const { stdout } = await promisify(execFile)(runtime, [script, ...args], options);
  return JSON.parse(stdout);
}

export const wasmBytes = (file) =>
  readFileSync(createRequire(import.meta.url).resolve(`msm-wasm/wasm/${file}`));

/** What an engine cannot do without, beside the language itself. */
export const REQUIRED = [
  "AbortController",
  "TextDecoder",
  "TextEncoder",
  "performance",
  "setTimeout",
  "clearTimeout",
];

export const globalsNamed = (names) => Object.fromEntries(names.map((name) => [name, globalThis[name]]));

const scripts = new Map();

function scriptOf(entry) {
  const source = readFileSync(join(root, `dist/browser/${entry}.js`));
  return new Script(transformSync(source, { format: "iife", globalName: "entry", logLevel: "silent" }).code);
}

/**
 * An entry for browsers, in a realm of its own that has only these globals and no `import.meta`.
 * With `compiles` false, the JavaScript engine itself refuses to compile wasm there.
 */
export function entryOnHost(globals, { entry = "bn254", compiles = true, prelude = "" } = {}) {
  if (!scripts.has(entry)) scripts.set(entry, scriptOf(entry));
  const host = createContext({ ...globals }, { codeGeneration: { strings: false, wasm: compiles } });
  new Script(prelude).runInContext(host);
  scripts.get(entry).runInContext(host);
  return host.entry;
}
