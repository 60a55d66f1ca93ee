// Builds the two wasm modules that this machine will use, and runs a checked MSM and a verified proof with them.
import { buildPackage } from "./compile/build-package.mjs";
import { ask, handOver, main } from "./lib/process.mjs";
import { selectBuilds } from "./lib/wasm-builds.mjs";

const PRINT_FMA = 'require("msm-wasm").detectFeatures().then(({ fma }) => console.log(String(fma)))';

/** @param {string} backend */
const build = (backend) =>
  buildPackage(selectBuilds(["--curve", "bls12-377", "--curve", "bn254", "--backend", backend, "--shared"]));

await main(async () => {
  const env = await build("fma");
  // Few processors lack a fused multiply-add, and only the built package can tell.
  if (ask(["node", "--eval", PRINT_FMA], env) === "false") await build("simd");
  await handOver(["node", "scripts/first-run.mjs"], { env });
});
