import { writeFile } from "node:fs/promises";
import { createProver, packKey } from "msm-wasm/groth16";
import { peakMemory } from "../scenario/peak.ts";

/** Packs a key on disk, in Node, and proves with the result. */
export default async function packing({ zkey, wtns }: { zkey: string; wtns: string }) {
  const start = performance.now();
  await writeFile(`${zkey}.pack`, await packKey(zkey));
  const packMs = performance.now() - start;
  const peak = await peakMemory();
  const prover = await createProver(`${zkey}.pack`);
  const loadMs = performance.now() - start - packMs;
  return { packMs, peak, loadMs, proved: await prover.prove(wtns) };
}
