import { hash } from "node:crypto";
import { loadKzg } from "msm-wasm/kzg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { blobOf, element, hex, IDENTITY, R, randomBlob, range, refusalOf, shifted } from "./support.ts";

let kzg;
/** A random blob, a zero one, a constant one and a second random one. */
let proved;

beforeAll(async () => {
  kzg = await loadKzg();
  proved = [randomBlob(1), blobOf(() => 0n), blobOf(() => 2n), randomBlob(2)].map((blob) => {
    const commitment = kzg.blobToKzgCommitment(blob);
    const [cells, proofs] = kzg.computeCellsAndKzgProofs(blob);
    return { blob, commitment, proof: kzg.computeBlobKzgProof(blob, commitment), cells, proofs };
  });
});
afterAll(() => kzg.dispose());

const columns = (claims, width) => range(width).map((column) => claims.map((claim) => claim[column]));
const blobClaim = (i) => [proved[i].blob, proved[i].commitment, proved[i].proof];
const cellClaim = (i, index) => [
  proved[i].commitment,
  index,
  proved[i].cells[index],
  proved[i].proofs[index],
];
const verifyBlobs = (claims) => kzg.verifyBlobKzgProofBatch(...columns(claims, 3));
const verifyCells = (claims) => kzg.verifyCellKzgProofBatch(...columns(claims, 4));
const changed = (claims, place, column, change) =>
  claims.with(place, claims[place].with(column, change(claims[place][column])));
const plus = (amount) => (bytes) => {
  const sum = (BigInt(hex(bytes.subarray(0, 32))) + amount + R) % R;
  return Uint8Array.of(...element(sum), ...bytes.subarray(32));
};

test("the zero blob's commitment and a constant blob's proofs are the identity", () => {
  expect([proved[1].commitment, proved[2].proof, ...proved[2].proofs]).toEqual(Array(130).fill(IDENTITY));
});

test.for([1, 2, 3, 4, 5, 7, 8, 9, 17])(
  "a batch of %i blobs passes, and not with its last proof wrong",
  (count) => {
    const claims = range(count).map((i) => blobClaim((i + count) % 4));
    expect(verifyBlobs(claims)).toBe(true);
    expect(verifyBlobs(changed(claims, count - 1, 2, (proof) => shifted(proof, 1n)))).toBe(false);
  },
);

test.for([1, 2, 3, 4, 5, 7, 8, 9, 63, 64, 65, 127, 128, 129, 1025])(
  "a batch of %i cells, some repeated, passes, and not with its last one wrong",
  (count) => {
    const claims = range(count).map((i) => cellClaim((i + count) % 4, (37 * (i % 100) * (i % 7)) % 128));
    expect(verifyCells(claims)).toBe(true);
    expect(verifyCells(changed(claims, count - 1, 2, plus(1n)))).toBe(false);
  },
);

test("empty batches pass", () => {
  expect([verifyBlobs([]), verifyCells([])]).toEqual([true, true]);
});

test("a commitment may come again after more distinct ones than are remembered", () => {
  const constant = (value) => {
    const cell = Buffer.concat(Array(64).fill(element(value)));
    return [shifted(IDENTITY, value), 5, cell, IDENTITY];
  };
  const claims = [cellClaim(0, 1), ...range(260, 1).map((i) => constant(BigInt(i))), cellClaim(0, 2)];
  expect(verifyCells(claims)).toBe(true);
  expect(verifyCells(changed(claims, 261, 1, () => 3))).toBe(false);
});

test("two errors that cancel in a plain sum are refused, at every pair of places", () => {
  const moved = (amount) => (point) => shifted(point, amount);
  const [blobs, cells] = [Array(4).fill(blobClaim(0)), Array(4).fill(cellClaim(0, 9))];
  for (const [verify, claims, column, change] of [
    [verifyBlobs, blobs, 1, moved],
    [verifyBlobs, blobs, 2, moved],
    [verifyCells, cells, 0, moved],
    [verifyCells, cells, 2, plus],
    [verifyCells, cells, 3, moved],
  ]) {
    expect(verify(claims)).toBe(true);
    for (const [i, j] of range(4).flatMap((j) => range(j).map((i) => [i, j]))) {
      expect(verify(changed(changed(claims, i, column, change(1n)), j, column, change(-1n)))).toBe(false);
    }
  }
});

test("errors that cancel under a challenge that does not depend on them are refused", () => {
  const moved = (amount) => (point) => shifted(point, amount % R);
  const challengeOf = (domain, lists) =>
    BigInt(`0x${hash("sha256", Buffer.concat([Buffer.from(domain), ...lists.flat()]))}`) % R;
  /** Two claims have the weights 1 and the challenge. */
  const forged = (claim, column, change, challenge) =>
    changed(changed([claim, claim], 0, column, change(-challenge)), 1, column, change(1n));

  const cell = cellClaim(0, 9);
  const hashed = cell.with(1, Uint8Array.of(9)).map((part) => [part, part]);
  for (const [column, change] of [
    [0, moved],
    [2, plus],
    [3, moved],
  ]) {
    const challenge = challengeOf("RCKZGCBATCH__V1_", hashed.toSpliced(column, 1));
    expect(verifyCells(forged(cell, column, change, challenge))).toBe(false);
  }

  const [blob, commitment] = blobClaim(0);
  const z = element(challengeOf("FSBLOBVERIFY_V1_", [element(4096n).subarray(16), blob, commitment]));
  const [proof, y] = kzg.computeKzgProof(blob, z);
  expect(proof).toEqual(proved[0].proof);
  const challenge = challengeOf("RCKZGBATCH___V1_", [commitment, commitment, z, z, y, y]);
  expect(verifyBlobs(forged(blobClaim(0), 2, moved, challenge))).toBe(false);
});

test("recovery gives all cells from an irregular half, and from more", () => {
  const { cells, proofs } = proved[0];
  for (const count of [64, 127]) {
    const indices = range(count)
      .map((i) => (45 * i + 7) % 128)
      .sort((a, b) => a - b);
    const recovered = kzg.recoverCellsAndKzgProofs(
      indices,
      indices.map((index) => cells[index]),
    );
    expect(recovered.map((items) => items.map(hex))).toEqual([cells.map(hex), proofs.map(hex)]);
  }
});

test("recovery names the index that is out of order or repeated", () => {
  const recover = (indices) =>
    refusalOf(() => kzg.recoverCellsAndKzgProofs(indices, proved[0].cells.slice(0, indices.length)));
  expect(recover(range(64).with(10, 100))).toEqual({
    code: "BAD_INPUT",
    index: 11,
    message: "cellIndices[11] is below the one before it: the indices must be in ascending order.",
  });
  expect(recover(range(64).with(20, 3))).toMatchObject({
    index: 20,
    message: expect.stringContaining("is repeated"),
  });
  expect(recover(range(63))).toMatchObject({ code: "BAD_LENGTH", message: expect.stringContaining("63") });
});
