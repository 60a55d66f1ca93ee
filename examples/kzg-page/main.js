import { createEngine } from "msm-wasm/bls12-381";
import { onSubmit, pickedOr } from "../form.js";

let engine;

async function loadSetup(name) {
  // An app has the hash in its source. Here it comes from what `msm-wasm precompute --json` printed.
  const response = await fetch(`${name}.json`);
  if (!response.ok)
    throw new Error("there is no table yet; examples/README.md has the command that makes it.");
  const { integrity } = await response.json();
  engine ??= await createEngine();
  // From the second time on, the table is found in the browser's storage, and is not downloaded.
  return engine.g1.loadTable(new URL(`${name}.table`, document.baseURI), { integrity, cache: true });
}

const setups = {};

onSubmit(async ({ blob }) => {
  const [name, title] = blob.files[0]
    ? ["kzg", "Ethereum's setup"]
    : ["../samples/kzg", "the stand-in setup"];
  setups[name] ??= await loadSetup(name);
  const commitment = await setups[name].msm(await pickedOr(blob, "../samples/blob.bin"), {
    scalarFormat: "be",
  });
  const hex = Array.from(commitment, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return [`The commitment, on ${title}:`, `0x${hex}`];
});
