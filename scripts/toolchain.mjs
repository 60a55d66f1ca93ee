import { dirname, join } from "node:path";
import { root } from "./lib/paths.mjs";
import { withPath } from "./lib/process.mjs";
import { ensureBrowsers } from "./setup/browsers.mjs";
import { ensureBuns } from "./setup/bun.mjs";
import { EARLY_NODES, ensureNode } from "./setup/node.mjs";
import { ensurePackages } from "./setup/packages.mjs";
import { ensureRust } from "./setup/rust.mjs";

/**
 * Installs what is asked for and missing, and resolves to an environment with it on PATH.
 * @param {object} needs
 * @param {boolean} [needs.node] Node 24, and the npm packages.
 * @param {boolean} [needs.rust] Cargo with the wasm target, wasm-pack and wasm-bindgen.
 * @param {import("./setup/browsers.mjs").BrowserName[]} [needs.browsers]
 */
export async function toolchain({ node = false, rust = false, browsers = [] }) {
  let env = process.env;
  if (node) {
    env = withPath(dirname(await ensureNode(24)), env);
    await ensurePackages(env);
  }
  if (rust) env = await ensureRust(env);
  await ensureBrowsers(browsers);
  return env;
}

/**
 * An environment with every tool that the checks use.
 * @param {import("./setup/browsers.mjs").BrowserName[]} [browsers]
 */
export async function testEnvironment(browsers) {
  const env = await toolchain({ node: true, rust: true, browsers });
  await ensureBuns();
  for (const version of EARLY_NODES) await ensureNode(version);
  return { ...withPath(join(root, "node_modules", ".bin"), env), MSM_NODE_20: await ensureNode(20) };
}
