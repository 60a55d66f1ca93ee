// `snarkjs` is the global of its script tag. With a bundler: import * as snarkjs from "snarkjs".

import { readZkey } from "msm-wasm/files";
import { accelerate } from "msm-wasm/snarkjs";

async function prove(zkey, witness) {
  // An app knows its curve, and calls `accelerate` once at start-up.
  const { curve } = await readZkey(zkey);
  const boost = await accelerate(snarkjs, { curve });
  try {
    return { ...(await snarkjs.groth16.prove(zkey, witness)), calls: boost.calls };
  } finally {
    await boost.dispose();
  }
}

const form = document.querySelector("form");
const status = document.querySelector("[role=status]");
const bytesOf = async (input) => new Uint8Array(await input.files[0].arrayBuffer());

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  status.textContent = "Proving...";
  try {
    const zkey = await bytesOf(form.zkey);
    const { proof, publicSignals, calls } = await prove(zkey, await bytesOf(form.witness));
    const isValid = await snarkjs.groth16.verify(
      await snarkjs.zKey.exportVerificationKey(zkey),
      publicSignals,
      proof,
    );
    document.querySelector("pre").textContent = JSON.stringify({ proof, publicSignals }, null, 2);
    status.textContent = `The proof is ${isValid ? "valid" : "invalid"}; msm-wasm served ${calls} MSMs.`;
  } catch (error) {
    status.textContent = `Failed: ${error.message}`;
  }
});
