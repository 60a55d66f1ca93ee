import { createProver } from "msm-wasm/groth16";
import { onSubmit } from "../form.js";

let prover;

onSubmit(async ({ birthYear }, signal) => {
  // The key is loaded once, and serves every later proof.
  prover ??= await createProver("../samples/adult.zkey", { circuit: "../samples/adult.wasm", signal });
  const input = { year: new Date().getFullYear(), birthYear: birthYear.value };
  // The prover verifies a proof before it returns it.
  const { proof, publicSignals } = await prover.fullProve(input, { signal });
  return ["The proof is valid.", JSON.stringify({ proof, publicSignals }, null, 2)];
});
