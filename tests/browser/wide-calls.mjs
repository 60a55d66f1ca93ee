// Calls that reach every kernel, for a browser and for Node alike.

const format = "arkworks";
const DISTRIBUTIONS = ["uniform", "witness", "equal", "negative"];

/** Resolves to each call's result as text. `load` imports one of the package's entries. */
export async function exercise(load, backend, { engines, hasKzg }) {
  const { generateInstance } = await load("testing");
  const results = {};
  for (const { curve, mode, groups } of engines) {
    const engine = await (await load(curve)).createEngine({ backend, mode, threads: 2, timeoutMs: 120_000 });
    for (const group of groups) {
      for (const distribution of DISTRIBUTIONS) {
        const { points, scalars } = await generateInstance(engine[group], { n: 300, format, distribution });
        const hasEdwards = curve === "bls12-377" && group === "g1";
        for (const accumulator of ["affine", "xyzz", ...(hasEdwards ? ["edwards"] : [])]) {
          const sum = await engine[group].msm(points, scalars, { format, tuning: { accumulator } });
          results[[curve, mode, group, distribution, accumulator]] = sum.join();
        }
      }
    }
    // Grumpkin's scalars have no root of unity but -1.
    const values = Array.from({ length: curve === "grumpkin" ? 2 : 256 }, (_, i) => 3n ** BigInt(i % 150));
    results[[curve, mode, "ntt"]] = (await engine.fr.ntt(values)).join();
    await engine.dispose();
  }
  if (!hasKzg) return results;
  const kzg = await (await load("kzg")).loadKzg({ backend, timeoutMs: 120_000 });
  const blob = Uint8Array.from({ length: 131_072 }, (_, i) => (i % 32 ? i ** 2 % 251 : 0));
  results.commitment = kzg.blobToKzgCommitment(blob).join();
  results.cellProofs = kzg.computeCellsAndKzgProofs(blob).proofs.join();
  await kzg.dispose();
  return results;
}
