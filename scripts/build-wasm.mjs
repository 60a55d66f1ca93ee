// Usage: node scripts/build-wasm.mjs [--curve C]... [--backend B]... [--shared | --unshared] [--quick]
import { compileWasm } from "./compile/compile-wasm.mjs";
import { main } from "./lib/process.mjs";
import { selectBuilds } from "./lib/wasm-builds.mjs";

await main(() => compileWasm(selectBuilds(process.argv.slice(2))));
