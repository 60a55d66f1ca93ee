// Usage: node compartment.mjs SCRIPT ZKEY CIRCUIT INPUT. The script is the prover for browsers, as one expression.
import "ses";
import { readFileSync } from "node:fs";

globalThis.lockdown();
const [script, zkey, circuit, input] = process.argv.slice(2);
const globals = {
  WebAssembly,
  AbortController,
  TextDecoder,
  TextEncoder,
  performance,
  setTimeout,
  clearTimeout,
  crypto,
};
const compartment = new globalThis.Compartment({
  globals: { ...globals, Date, Float64Array },
  __options__: true,
});
const { createProver } = compartment.evaluate(readFileSync(script, "utf8"));
const prover = await createProver(readFileSync(zkey), {
  circuit: readFileSync(circuit),
  locateWasm: (file) => readFileSync(`node_modules/msm-wasm/dist/wasm/${file}`),
});
console.log(JSON.stringify({ ...(await prover.fullProve(JSON.parse(input))), ...prover.info }));
