import { detectFeatures, MsmError } from "msm-wasm";
import { createEngine } from "msm-wasm/bn254";
import { readZkey } from "msm-wasm/files";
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
