/**
 * wasm-bindgen's glue keeps its instance in module variables. Wrapping the whole module in a function
 * lets several engines live on one thread, and lets each supply the glue's imports itself.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { MEMORIES } from "../lib/manifest.mjs";
import { root } from "../lib/paths.mjs";

/** The members of `Host` in js/wasm/surface.ts, which stand in for the crates' JavaScript snippets. */
const HOST_MODULE = "export const { startWorkers } = host;";

/**
 * wasm-bindgen ends each import's name with a hash, which gzip cannot shrink, and an app downloads three times.
 * Three of its digits tell the imports apart. The length stays, so this serves a module's bytes too.
 * @param {string} text
 */
export function withPlainNames(text) {
  return text.replace(/(__wbg_\w+?_[\da-f]{3})[\da-f]{13}/g, (_, start) => start + "0".repeat(13));
}

/** The source of each `glue:<memory>` module. */
export async function glueFactories() {
  const sources = await Promise.all(MEMORIES.map(async (memory) => [`glue:${memory}`, await wrap(memory)]));
  return Object.fromEntries(sources);
}

/** @param {string} memory */
async function wrap(memory) {
  const folder = join(root, "build", "glue", memory);
  // `npm start` builds only the module that it runs.
  if (!existsSync(join(folder, "msm_wasm.js"))) {
    return `export function createGlue() { throw new Error("no ${memory} wasm was built"); }`;
  }
  const { outputFiles } = await build({
    absWorkingDir: folder,
    // This leaves out the default export, which is a loader that would fetch a file of its own.
    stdin: { contents: 'export * from "./msm_wasm.js";', resolveDir: folder },
    bundle: true,
    format: "iife",
    globalName: "glue",
    logLevel: "silent",
    write: false,
    plugins: [virtualModules(/\/snippets\//, () => HOST_MODULE)],
  });
  // The glue always gets a module, and would take one of another realm for bytes.
  const text = outputFiles[0].text.replace(/\w+ instanceof WebAssembly\.Module/, "true");
  return `export function createGlue(host) {\n${withPlainNames(text)}return glue;\n}`;
}

/** @param {Record<string, string>} factories */
export function gluePlugin(factories) {
  return virtualModules(/^glue:/, (path) => factories[path]);
}

/**
 * @param {RegExp} filter
 * @param {(path: string) => string} sourceOf
 * @returns {import("esbuild").Plugin}
 */
function virtualModules(filter, sourceOf) {
  const namespace = "generated";
  return {
    name: namespace,
    setup(bundler) {
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace }));
      bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: sourceOf(path) }));
    },
  };
}
