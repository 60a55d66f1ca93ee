import * as fc from "fast-check";
import { loadKzg, MsmError } from "msm-wasm/kzg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { full, fuzzSeed } from "../support/environment.ts";
import { element, hex, OFF_CURVE, OUTSIDE_SUBGROUP, R, randomBlob, range, refusalOf } from "./support.ts";

const blob = randomBlob(0);
const z = element(5n);
let kzg;
/** Good arguments for each function. */
let good;

beforeAll(async () => {
  kzg = await loadKzg();
  const commitment = kzg.blobToKzgCommitment(blob);
  const [opening, y] = kzg.computeKzgProof(blob, z);
  const proof = kzg.computeBlobKzgProof(blob, commitment);
  const [cells, proofs] = kzg.computeCellsAndKzgProofs(blob);
  good = {
    blobToKzgCommitment: [blob],
    computeKzgProof: [blob, z],
    computeBlobKzgProof: [blob, commitment],
    verifyKzgProof: [commitment, z, y, opening],
    verifyBlobKzgProof: [blob, commitment, proof],
    verifyBlobKzgProofBatch: [blob, commitment, proof].map((item) => [item, item, item]),
    computeCells: [blob],
    computeCellsAndKzgProofs: [blob],
    recoverCellsAndKzgProofs: [range(64), cells.slice(0, 64)],
    verifyCellKzgProofBatch: [Array(3).fill(commitment), range(3), cells.slice(0, 3), proofs.slice(0, 3)],
  };
});
afterAll(() => kzg.dispose());

const asHex = (value) =>
  Array.isArray(value) ? value.map(asHex) : value instanceof Uint8Array ? hex(value) : value;

function withModulusAt(bytes, index) {
  const copy = bytes.slice();
  copy.set(element(R), 32 * index);
  return copy;
}

test("every function needs no this, gives hex for hex and bytes for bytes, and changes no argument", () => {
  for (const [name, args] of Object.entries(good)) {
    const [call, before] = [kzg[name], asHex(args)];
    const result = call(...args);
    expect(
      [result].flat(2).every((item) => item === true || item instanceof Uint8Array),
      name,
    ).toBe(true);
    expect(call(...before), name).toEqual(asHex(result));
    expect(asHex(args)).toEqual(before);
  }
});

test("hex may be in capitals or bare, and bytes may be a view", () => {
  const commitment = good.verifyKzgProof[0];
  expect(kzg.blobToKzgCommitment(hex(blob).slice(2).toUpperCase())).toBe(hex(commitment));
  expect(kzg.blobToKzgCommitment(Buffer.concat([Buffer.alloc(3), blob]).subarray(3))).toEqual(commitment);
});

test.for([
  [
    "blobToKzgCommitment",
    [0],
    withModulusAt(blob, 77),
    "SCALAR_OUT_OF_RANGE",
    77,
    "Field element 77 of blob is not",
  ],
  [
    "blobToKzgCommitment",
    [0],
    blob.subarray(1),
    "BAD_LENGTH",
    undefined,
    "blob has 131071 bytes, not 131072.",
  ],
  ["computeCells", [0], [1, 2], "BAD_INPUT", undefined, "blob must be bytes or hex, not Array."],
  ["computeKzgProof", [1], "z".repeat(64), "BAD_ENCODING", undefined, "z is not hexadecimal."],
  [
    "computeBlobKzgProof",
    [1],
    OUTSIDE_SUBGROUP,
    "NOT_IN_SUBGROUP",
    undefined,
    "commitment is on the curve but",
  ],
  ["verifyKzgProof", [2], element(R), "SCALAR_OUT_OF_RANGE", undefined, "y is not below"],
  ["verifyBlobKzgProof", [2], OFF_CURVE, "NOT_ON_CURVE", undefined, "proof is not on the curve."],
  [
    "verifyBlobKzgProofBatch",
    [0, 2],
    withModulusAt(blob, 9),
    "SCALAR_OUT_OF_RANGE",
    2,
    "element 9 of blobs[2]",
  ],
  ["verifyBlobKzgProofBatch", [1, 1], new Uint8Array(48), "BAD_ENCODING", 1, "commitments[1] "],
  ["verifyBlobKzgProofBatch", [0], Array(1e6).fill(blob), "BAD_LENGTH", undefined, "the limit is 2048."],
  ["verifyBlobKzgProofBatch", [2], [], "BAD_LENGTH", undefined, "blobs has 3 items and proofs has 0."],
  [
    "verifyCellKzgProofBatch",
    [0, 2],
    OUTSIDE_SUBGROUP,
    "NOT_IN_SUBGROUP",
    2,
    "commitments[2] is on the curve",
  ],
  [
    "verifyCellKzgProofBatch",
    [1, 1],
    128,
    "BAD_INPUT",
    1,
    "cellIndices[1] must be an integer from 0 to 127.",
  ],
  ["verifyCellKzgProofBatch", [3, 2], OUTSIDE_SUBGROUP, "NOT_IN_SUBGROUP", 2, "proofs[2] is on the curve"],
  [
    "recoverCellsAndKzgProofs",
    [1, 63],
    withModulusAt(blob.slice(0, 2048), 1),
    "SCALAR_OUT_OF_RANGE",
    63,
    "cells[63]",
  ],
])("%s names what is wrong at %j", ([name, [argument, item], value, code, index, words]) => {
  const args = good[name].with(argument, item === undefined ? value : good[name][argument].with(item, value));
  expect(refusalOf(() => kzg[name](...args))).toEqual({
    code,
    index,
    message: expect.stringContaining(words),
  });
  expect(kzg.verifyKzgProof(...good.verifyKzgProof)).toBe(true);
});

test("hex is refused for any other character, in either half of a byte", () => {
  const others = [...range(384), 0x212a, 0xd800]
    .map((code) => String.fromCharCode(code))
    .filter((char) => /[^\da-fA-F]/.test(char));
  for (const digits of others.flatMap((char) => [`${char}0`, `0${char}`])) {
    expect(refusalOf(() => kzg.computeKzgProof(blob, digits.padStart(64, "0"))).code).toBe("BAD_ENCODING");
  }
});

test("a damaged argument is refused briefly or is false, and the object stays usable", () => {
  const flip = (place) => (item) =>
    typeof item === "number"
      ? item ^ (1 << (place % 9))
      : item.with((place >> 3) % item.length, item[(place >> 3) % item.length] ^ (1 << (place % 8)));
  const damage = fc.oneof(
    fc.oneof(fc.nat(15), fc.nat()).map(flip),
    fc
      .anything({ withTypedArray: true, withSparseArray: true, withNullPrototype: true })
      .filter((value) => typeof value !== "number")
      .map((value) => () => value),
  );
  const names = Object.keys(good).filter((name) => full || !name.includes("AndKzgProofs"));
  const property = fc.property(
    fc.constantFrom(...names),
    fc.nat(),
    fc.nat(),
    damage,
    (name, argument, item, change) => {
      const at = argument % good[name].length;
      const old = good[name][at];
      const value = Array.isArray(old)
        ? old.with(item % old.length, change(old[item % old.length]))
        : change(old);
      try {
        return kzg[name](...good[name].with(at, value)) !== true;
      } catch (error) {
        return error instanceof MsmError && error.code !== "WORKER_FAILED" && error.message.length < 120;
      }
    },
  );
  fc.assert(property, { seed: fuzzSeed, numRuns: full ? 1500 : 100 });
  expect(kzg.verifyBlobKzgProofBatch(...good.verifyBlobKzgProofBatch)).toBe(true);
});

test("in the least memory every function works and no table is built; a larger batch is refused", async () => {
  await using small = await loadKzg({ maxMemory: 8 << 20 });
  for (const _call of range(10)) small.computeCellsAndKzgProofs(new Uint8Array(131_072));
  const lists = good.verifyBlobKzgProof.map((item) => Array(64).fill(item));
  expect(refusalOf(() => small.verifyBlobKzgProofBatch(...lists)).code).toBe("OUT_OF_MEMORY");
  for (const [name, args] of Object.entries(good)) {
    expect(asHex(small[name](...args)), name).toEqual(asHex(kzg[name](...args)));
  }
  await expect(loadKzg({ maxMemory: 4 << 20 })).rejects.toMatchObject({ code: "OUT_OF_MEMORY" });
});
