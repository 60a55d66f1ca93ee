// Usage: npm run build [-- options of build-wasm.mjs]
import { buildPackage } from "./compile/build-package.mjs";
import { main } from "./lib/process.mjs";
import { selectBuilds } from "./lib/wasm-builds.mjs";

const args = process.argv.slice(2);
await main(() => buildPackage(selectBuilds(args), args.includes("--quick") ? ["--quick"] : []));
