// Prints, as JSON, the sums that answers.json lists, in its order. Runs on Node 20 too.
// Usage: node bls12-377-sums.mjs VECTORS_FOLDER BACKEND
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createEngine } from "msm-wasm/bls12-377";

const [folder, backend] = process.argv.slice(2);
const read = (file) => readFileSync(join(folder, file));

/** Cuts a file into the vectors that lie back to back in it, each with its count. */
function splitVectors(bytes, recordSize) {
  if (bytes.length === 0) return [];
  const end = 8 + recordSize * Number(bytes.readBigUInt64LE());
  return [bytes.subarray(0, end), ...splitVectors(bytes.subarray(end), recordSize)];
}

function hashedScalars(n) {
  return Buffer.concat(Array.from({ length: n }, (_, i) => createHash("sha256").update(`${i}`).digest()));
}

const engine = await createEngine({ backend, threads: 2, timeoutMs: 120_000 });
const setup = [15, 16].map((power) => read(`aleo-srs/powers-of-beta-${power}.usrs`));
const aleo = await engine.g1.loadBases(setup, { format: "arkworks", output: "bigint" });
const sums = [
  await aleo.msm(hashedScalars(65536), { reduce: true }),
  await aleo.msm(hashedScalars(32768), { reduce: true, offset: 0 }),
  await aleo.msm(read("penumbra/spend.scalars"), { offset: 0 }),
];

const contestScalars = splitVectors(read("zprize-mobile/scalars"), 32);
for (const [i, points] of splitVectors(read("zprize-mobile/points"), 48).entries()) {
  sums.push(
    await engine.g1.msm(points, contestScalars[i], { format: "arkworks-compressed", output: "bigint" }),
  );
}

const hex = (coordinate) => `0x${coordinate.toString(16).padStart(96, "0")}`;
const answers = sums.map(({ x, y }) => ({ x: hex(x), y: hex(y) }));
console.log(JSON.stringify({ node: process.versions.node, backend: engine.info.backend, answers }));
