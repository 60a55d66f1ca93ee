import { createProver } from "msm-wasm/groth16";
import { expect, onTestFinished, test } from "vitest";
import { circuit } from "../circuits/index.ts";
import { interceptMemories, MIB, PATIENT } from "../engine/support.ts";

test("where a memory may have 256 MiB at most, 50 proofs from inputs leave memory flat", async () => {
  interceptMemories(({ maximum }) => {
    if (maximum * 2 ** 16 > 256 * MIB) throw new RangeError("Out of memory");
  });
  const { zkey, wasm } = circuit("product");
  const prover = await createProver(zkey, { circuit: wasm, mode: "inline", ...PATIENT });
  onTestFinished(() => prover.dispose());
  expect(prover.info.maxMemory).toBe(256 * MIB);
  const used = new Set();
  for (let a = 1; a <= 50; a++) {
    const { publicSignals } = await prover.fullProve({ a, b: 11 });
    expect(publicSignals).toEqual([`${11 * a}`, `${a}`]);
    used.add(await prover.memoryUsed());
  }
  expect(used.size).toBe(1);
});
