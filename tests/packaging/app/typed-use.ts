import { detectFeatures, MsmError } from "msm-wasm";
import { createEngine } from "msm-wasm/bn254";
import { readHalo2Params, readZkey } from "msm-wasm/files";
import { createProver, groth16 } from "msm-wasm/groth16";
import { createEngine as createPallasEngine } from "msm-wasm/pallas";
import { accelerate } from "msm-wasm/snarkjs";
import { generateInstance } from "msm-wasm/testing";

export const entries = [detectFeatures, readZkey, accelerate, generateInstance];

export const indexOf = (error: unknown): number | undefined => (error instanceof MsmError ? error.index : -1);

export async function commit(points: Uint8Array, scalars: bigint[]): Promise<[Uint8Array, bigint]> {
  const engine = await createEngine({ threads: 2 });
  const bases = await engine.g2.loadBases(points, { format: "snarkjs" });
  const { x } = await bases.msm(scalars, { output: "bigint" });
  // @ts-expect-error: a format is never guessed.
  await engine.g1.loadBases(points, {});
  // @ts-expect-error: Pallas has one group.
  (await createPallasEngine()).g2.msm;
  return [await bases.msm(scalars), x.c0];
}

export async function prove(zkey: Blob, circuit: string): Promise<boolean> {
  const prover = await createProver(zkey, { circuit, threads: 2 });
  const { proof, publicSignals } = await prover.fullProve({ secret: 1n, path: ["0", "1"] });
  return groth16.verify(prover.verificationKey, publicSignals, proof);
}

export async function fromFiles(path: string, scalars: bigint[]): Promise<unknown[]> {
  const { g1 } = await createEngine();
  const zkey = await readZkey(path);
  if (zkey.protocol === "plonk" || zkey.protocol === "fflonk") return [zkey.points.powers];
  const table = await g1.loadTable(new URL(path));
  const objects = await g1.loadTable(new URL(path), { output: "bigint" });
  const params = await readHalo2Params(path);
  return [
    new Blob([await table.msm(scalars), await g1.convert(zkey.points.a, { format: zkey.format })]),
    (await objects.msm(scalars)).x,
    params.scheme === "kzg" ? params.points.sG2 : params.points.w,
  ];
}
