import { readFile } from "node:fs/promises";
import { createProver, type ProverOptions } from "msm-wasm/groth16";
import { peakMemory } from "../scenario/peak.ts";

/** One proof from files on disk, in Node. `outside` is how far the process's peak passed its start, less the wasm memory. */
export default async function proofMemory({
  zkey,
  wtns,
  options,
}: {
  zkey: string;
  wtns: string;
  options: ProverOptions;
}) {
  const witness = await readFile(wtns);
  const before = process.memoryUsage.rss();
  const prover = await createProver(zkey, options);
  const start = performance.now();
  const proved = await prover.prove(witness);
  const ms = performance.now() - start;
  const wasm = await prover.memoryUsed();
  return { ms, proved, resident: prover.info.resident, wasm, outside: (await peakMemory()) - before - wasm };
}
