// `snarkjs` is the global of its script tag. With a bundler: import * as snarkjs from "snarkjs".

import { readWtns, readZkey } from "msm-wasm/files";
import { accelerate } from "msm-wasm/snarkjs";
import { onSubmit, pickedOr } from "../form.js";

async function prove(zkey, witness, signal) {
  // snarkjs would put all the bytes of a wrong file into its message.
  await readWtns(witness);
  // An app knows its curve, and calls `accelerate` once at start-up.
  const { curve } = await readZkey(zkey);
  const boost = await accelerate(snarkjs, { curve, signal });
  try {
    return { ...(await snarkjs.groth16.prove(zkey, witness)), calls: boost.calls };
  } finally {
    await boost.dispose();
  }
}

onSubmit(async (fields, signal) => {
  const zkey = await pickedOr(fields.zkey, "../samples/adult.zkey", signal);
  const witness = await pickedOr(fields.witness, "../samples/adult.wtns", signal);
  const { proof, publicSignals, calls } = await prove(zkey, witness, signal);
  const verificationKey = await snarkjs.zKey.exportVerificationKey(zkey);
  const isValid = await snarkjs.groth16.verify(verificationKey, publicSignals, proof);
  return [
    `The proof is ${isValid ? "valid" : "invalid"}; msm-wasm served ${calls} MSMs.`,
    JSON.stringify({ proof, publicSignals }, null, 2),
  ];
});
