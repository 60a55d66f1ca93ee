import { createEngine } from "msm-wasm/bls12-381";

async function loadSetup() {
  // An app has the hash in its source. Here it comes from what `msm-wasm precompute --json` printed.
  const response = await fetch("kzg.json");
  if (!response.ok)
    throw new Error("there is no table yet; examples/README.md has the command that makes it");
  const { integrity } = await response.json();
  const engine = await createEngine();
  // The next visit finds the table in the browser's storage, and does not download it.
  return engine.g1.loadTable(new URL("kzg.table", document.baseURI), { integrity, cache: true });
}

const status = document.querySelector("[role=status]");
let setup;

document.querySelector("input").addEventListener("change", async ({ target }) => {
  status.textContent = "Committing...";
  try {
    setup ??= await loadSetup();
    const blob = new Uint8Array(await target.files[0].arrayBuffer());
    const commitment = await setup.msm(blob, { scalarFormat: "be" });
    status.textContent = `0x${Array.from(commitment, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  } catch (error) {
    status.textContent = `Failed: ${error.message}`;
  }
});
