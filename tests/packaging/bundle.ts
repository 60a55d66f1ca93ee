// Each bundler as a new user has it, given nothing but where the files are. Each resolves to its warnings.
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import * as esbuild from "esbuild";
import { rollup } from "rollup";
import * as vite from "vite";
import webpack from "webpack";

const SIZE_ADVICE = /^((asset|entrypoint) size limit|webpack performance recommendations)/;

/** Vite's settings for an app's folder, and the list that its warnings go to. */
export function viteSettings(project, base, app = "bundled") {
  const warnings = [];
  const record = (message) => warnings.push(message);
  const customLogger = { ...vite.createLogger("silent"), warn: record, warnOnce: record, error: record };
  return {
    warnings,
    settings: { root: project.path(app), base, configFile: false, logLevel: "silent", customLogger },
  };
}

export async function buildWithVite(project, outDir, base, app) {
  const { warnings, settings } = viteSettings(project, base, app);
  await vite.build({ ...settings, build: { outDir, emptyOutDir: true } });
  return warnings;
}

export async function buildWithWebpack(project, path, _base, app = "bundled") {
  const settings = {
    mode: "production",
    context: project.folder,
    entry: `./${app}/main.js`,
    output: { path },
  };
  const { errors, warnings } = (await promisify(webpack)(settings)).toJson({ errors: true, warnings: true });
  copyPage(project, path);
  // Its advice to keep every file under 244 KiB before compression is the one warning that is expected.
  return [...errors, ...warnings].map(({ message }) => message).filter((text) => !SIZE_ADVICE.test(text));
}

export async function buildWithEsbuild(project, outdir, entries) {
  const settings = { absWorkingDir: project.folder, entryPoints: entries, bundle: true, outdir };
  const { warnings } = await esbuild.build({ ...settings, logLevel: "silent" });
  copyPage(project, outdir);
  return warnings.map(({ text }) => text);
}

export async function buildWithRollup(project, folder, { main }) {
  const warnings = [];
  const onwarn = ({ message }) => warnings.push(message);
  const bundle = await rollup({ input: project.path(main), plugins: [nodeResolve()], onwarn });
  await bundle.write({ file: join(folder, "main.js"), format: "iife" });
  copyPage(project, folder);
  return warnings;
}

function copyPage(project, folder) {
  cpSync(project.path("located", "index.html"), join(folder, "index.html"));
}

/** What `located/copied.js` expects beside it. */
export function copyAssets(project, folder) {
  const wasm = readdirSync(project.installed("dist", "wasm")).filter((file) => file.startsWith("bn254."));
  for (const file of wasm) cpSync(project.installed("dist", "wasm", file), join(folder, "assets", file));
  cpSync(project.installed("dist", "worker.js"), join(folder, "assets", "worker.js"));
}
