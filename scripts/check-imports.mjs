// Usage: node scripts/check-imports.mjs
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { importFaults } from "./checks/imports.mjs";
import { generateSources } from "./compile/generate.mjs";
import { root } from "./lib/paths.mjs";
import { main, ScriptError } from "./lib/process.mjs";

const SOURCES = ["{js,scripts,tooling,bench,web-demo}/**/*.{ts,mjs}", "crates/*/src/**/*.rs"];
const BUILT = ["node_modules", "target", "dist"];

await main(async () => {
  generateSources();
  const paths = globSync(SOURCES, { cwd: root, exclude: (path) => BUILT.includes(basename(path)) });
  const sources = paths.map((path) => [path, readFileSync(join(root, path), "utf8")]);
  const faults = importFaults(Object.fromEntries(sources));
  if (faults.length > 0) throw new ScriptError(faults.join("\n"));
});
