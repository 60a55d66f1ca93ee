// npm runs this before it packs the package, and when it installs it from a git URL: both need a build.
// It also runs it after installing a checkout's own dependencies, where nobody asked for one.
import { realpathSync } from "node:fs";
import { buildPackage } from "./compile/build-package.mjs";
import { root } from "./lib/paths.mjs";
import { main } from "./lib/process.mjs";

const { npm_command: command = "", npm_config_local_prefix: project } = process.env;
const inOwnCheckout = project !== undefined && realpathSync(project) === realpathSync(root);

if (!inOwnCheckout || ["pack", "publish"].includes(command)) await main(buildPackage);
