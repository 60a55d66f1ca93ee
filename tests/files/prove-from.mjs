/** Makes a proof with the key of each download, some at once. It runs in Node and in a page. */
export async function proveFrom({ createProver }, downloads, witness) {
  const left = downloads.slice();
  const outcomes = [];
  const work = async () => {
    for (let download = left.pop(); download; download = left.pop()) {
      const { title, url, integrity } = download;
      // A busy machine may add stalls of its own.
      const options = { integrity, stallMs: 150, retries: 50, mode: "inline", timeoutMs: 120_000 };
      const prover = await createProver(url, options).catch((error) => {
        throw new Error(`A server that ${title}: ${error.message}`);
      });
      const { proof, publicSignals } = await prover.prove(witness);
      outcomes.push({ title, proof, publicSignals });
      await prover.dispose();
    }
  };
  await Promise.all([work(), work(), work(), work()]);
  return outcomes;
}
