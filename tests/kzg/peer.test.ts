// Seeded blobs against kzg-wasm, which is c-kzg, before our tables are built and after.
import { loadKZG } from "kzg-wasm";
import { loadKzg } from "msm-wasm/kzg";
import { beforeAll, expect, test } from "vitest";
import { full } from "../support/environment.ts";
import { backends, hex, randomBlob, range } from "./support.ts";

const MIB = 2 ** 20;
let cases;

beforeAll(async () => {
  const peer = await loadKZG(0);
  const lower = (value) => (Array.isArray(value) ? value.map(lower) : value.toLowerCase());
  // Every other blob ends early, as a short transaction's does.
  cases = range(full ? 6 : 2).map((seed) => {
    const blob = hex(randomBlob(seed).fill(0, seed % 2 ? 1000 * seed : 131_072));
    const commitment = lower(peer.blobToKzgCommitment(blob));
    const cells = (full || seed === 0) && lower(peer.computeCellsAndProofs(blob));
    return { blob, commitment, proof: lower(peer.computeBlobProof(blob, commitment)), cells };
  });
});

test.for(backends)("%s agrees with kzg-wasm, without tables and with them", async (backend) => {
  await using kzg = await loadKzg({ backend });
  function compare({ blob, commitment, proof, cells }) {
    expect(kzg.blobToKzgCommitment(blob)).toBe(commitment);
    expect(kzg.computeBlobProof(blob, commitment)).toBe(proof);
    if (cells) expect(kzg.computeCellsAndProofs(blob)).toEqual(cells);
  }
  cases.slice(0, 2).forEach(compare);
  expect(await kzg.memoryUsed()).toBeLessThan(8 * MIB);

  for (const _call of range(10)) kzg.computeCellsAndProofs(new Uint8Array(131_072));
  cases.forEach(compare);
  expect(await kzg.memoryUsed()).toBeGreaterThan(15 * MIB);
  expect(await kzg.memoryUsed()).toBeLessThanOrEqual(32 * MIB);
});
