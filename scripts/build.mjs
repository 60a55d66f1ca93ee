// Usage: npm run build [-- options of build-wasm.mjs]
import { buildPackage } from "./compile/build-package.mjs";
import { main } from "./lib/process.mjs";
import { selectBuilds } from "./lib/wasm-builds.mjs";

await main(() => buildPackage(selectBuilds(process.argv.slice(2))));
