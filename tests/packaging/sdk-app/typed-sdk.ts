import type { SemaphoreProof } from "@semaphore-protocol/core";
import {
  type CircuitSignals,
  type FflonkProof,
  type Groth16Proof,
  groth16,
  type PlonkProof,
  type PublicSignals,
  type R1CSInfoType,
  wtns,
  type ZKArtifact,
  zKey,
} from "snarkjs";

export type Others = [PlonkProof, FflonkProof, R1CSInfoType];

export async function use(input: CircuitSignals, wasm: ZKArtifact, zkey: ZKArtifact): Promise<boolean> {
  const witness = { type: "mem" };
  await wtns.calculate(input, wasm, witness);
  const proved: { proof: Groth16Proof; publicSignals: PublicSignals } = await groth16.fullProve(
    input,
    wasm,
    zkey,
  );
  return groth16.verify(await zKey.exportVerificationKey(zkey), proved.publicSignals, proved.proof);
}

// @ts-expect-error: the SDK's types get `NumericString` from us, and it has not decayed to `any`.
export const nullifier: SemaphoreProof["nullifier"] = 1;
