import { readFileSync } from "node:fs";
import { createEngine } from "msm-wasm/bls12-377";
import { createProver, groth16 } from "msm-wasm/groth16";
import { generateInstance } from "msm-wasm/testing";

const LOG_SIZE = 16;
const RUNS = 3;
/** `npm start` builds no module for another mode. */
const SHARED = /** @type {const} */ ({ mode: "shared" });
const [ZKEY, CIRCUIT, VERIFICATION_KEY] = ["zkey", "wasm", "vkey.json"].map(
  (extension) => new URL(`../tests/circuits/built/chain.bn254.${extension}`, import.meta.url),
);
const INPUT = { salt: 5n, secret: [1n, 20n, 300n] };

const engine = await createEngine(SHARED);
const { backend, threads } = engine.info;
console.log(
  `BLS12-377 G1, 2^${LOG_SIZE} points, backend ${backend}, ${threads} thread${threads > 1 ? "s" : ""}`,
);

const format = "arkworks";
const { points, scalars, expected } = await generateInstance(engine.g1, { n: 2 ** LOG_SIZE, format });
const bases = await timed("Load and check the bases", () => engine.g1.loadBases(points, { format }));
for (let run = 1; run <= RUNS; run++) {
  const sum = await timed(`MSM, run ${run}`, () => bases.msm(scalars));
  if (Buffer.compare(sum, expected) !== 0) throw new Error("The sum is wrong. Please report this.");
}
console.log("The sum is correct: it equals the one from the points' known discrete logarithms.");
await engine.dispose();

const prover = await createProver(ZKEY, { ...SHARED, circuit: CIRCUIT });
console.log(`\nGroth16 on BN254, a small circom circuit with ${prover.info.nVars} signals`);
const { proof, publicSignals } = await timed("Witness and proof", () => prover.fullProve(INPUT));
await prover.dispose();
const key = JSON.parse(readFileSync(VERIFICATION_KEY, "utf8"));
if (!(await groth16.verify(key, publicSignals, proof, undefined, SHARED)))
  throw new Error("The proof is invalid. Please report this.");
console.log("The proof verifies, with the verification key that snarkjs made for the circuit.");

/**
 * @template T
 * @param {string} label
 * @param {() => Promise<T>} work
 */
async function timed(label, work) {
  const start = performance.now();
  const result = await work();
  console.log(`  ${label.padEnd(26)}${(performance.now() - start).toFixed(0).padStart(6)} ms`);
  return result;
}
