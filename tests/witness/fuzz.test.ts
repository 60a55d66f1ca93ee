import { readFileSync } from "node:fs";
import { MsmError, optimizeCircuit } from "msm-wasm/groth16";
import { expect, test } from "vitest";
import { circuit } from "../circuits/index.ts";
import { randomFrom } from "../packed/made-up.ts";
import { full, fuzzSeed } from "../support/environment.ts";

const random = randomFrom(`rewriter ${fuzzSeed}`);
const originals = ["bn254", "bls12-381"].map((curve) => readFileSync(circuit("product", curve).wasm));

function mutantOf(original) {
  // The sections that the rewriter parses most come first, and the names last.
  const near = random(Math.min(original.length, 64 << random(11)));
  const at = random(4) ? near : original.length - 1 - near;
  const byte = [original[at] + 1, original[at] - 1, original[at] | 128, 0, 255, random(256)][random(6)];
  const [before, after] = [original.subarray(0, at), original.subarray(at + 1)];
  const changed = [before, Buffer.of(byte), after];
  const kinds = [
    changed,
    changed,
    changed,
    [before, after],
    [...changed.slice(0, 2), original.subarray(at)],
    [before],
  ];
  return Buffer.concat(kinds[random(kinds.length)]);
}

test("a damaged witness module is refused, left as it is, or rewritten into a valid one with the same interface", async () => {
  const interfaceOf = (bytes) => {
    const module = new WebAssembly.Module(bytes);
    return [WebAssembly.Module.imports(module), WebAssembly.Module.exports(module)];
  };
  const outcomes = new Set();
  for (let i = 0; i < (full ? 3000 : 200); i++) {
    const mutant = mutantOf(originals[i % 2]);
    const result = await optimizeCircuit(mutant).catch((error) => error);
    if (result instanceof Error) {
      expect(result, `mutant ${i}`).toBeInstanceOf(MsmError);
      expect(result.code, `mutant ${i}: ${result.message}`).toBe("BAD_FILE");
      outcomes.add("refused");
    } else if (mutant.equals(result)) outcomes.add("left");
    else {
      expect(interfaceOf(result), `mutant ${i}`).toEqual(interfaceOf(mutant));
      expect(await optimizeCircuit(result), `mutant ${i}`).toEqual(result);
      outcomes.add("rewritten");
    }
  }
  expect([...outcomes].sort()).toEqual(["left", "refused", "rewritten"]);
});
