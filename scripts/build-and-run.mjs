// Usage: node scripts/build-and-run.mjs FILE [arguments]. Builds the package, then runs the file on Node 24.
import { buildPackage } from "./compile/build-package.mjs";
import { handOver, main } from "./lib/process.mjs";

await main(async () => handOver(["node", ...process.argv.slice(2)], { env: await buildPackage() }));
