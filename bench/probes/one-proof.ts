import { type Proved, semaphore } from "../scenario/statements.ts";

/** Semaphore's `fullProve` from nothing, through either library's `groth16`. Its import and the files' download come before. */
export default async function oneProof(library: "ours" | "stock"): Promise<{ ms: number; proved: Proved }> {
  const { input, circuit, zkey } = await semaphore();
  const { groth16 } = await (library === "ours" ? import("msm-wasm/groth16") : import("snarkjs"));
  const start = performance.now();
  const proved = await groth16.fullProve(input, circuit, zkey);
  return { ms: performance.now() - start, proved };
}
