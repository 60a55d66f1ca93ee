/** What every test app does with the prover. `base` is the URL or folder of the circuit's files. */
export async function prove({ createProver }, base, input) {
  const prover = await createProver(`${base}/circuit.zkey`, { circuit: `${base}/circuit.wasm` });
  try {
    return { ...(await prover.fullProve(input)), mode: prover.info.mode };
  } finally {
    await prover.dispose();
  }
}
