// Native c-kzg, which is compiled when it is installed, and so has a package of its own.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { KzgFunctions } from "msm-wasm/kzg";
import { run } from "../../scripts/lib/process.mjs";
import { ensurePackages } from "../../scripts/setup/packages.mjs";

/** `precompute` is c-kzg's own setting: the window of its tables for cell proofs, or 0. */
export async function loadNative(precompute: number): Promise<KzgFunctions> {
  const folder = join(import.meta.dirname, "c-kzg");
  const require = createRequire(join(folder, "package.json"));
  await ensurePackages(process.env, folder);
  if (!existsSync(join(folder, "node_modules", "c-kzg", "build", "Release", "kzg.node"))) {
    await run(["npm", "rebuild"], { cwd: folder });
  }
  // A copy of the addon takes only one setup.
  for (const path of Object.keys(require.cache)) if (path.startsWith(folder)) delete require.cache[path];
  const library = require("c-kzg");
  library.loadTrustedSetup(precompute);
  return library;
}
