import { createHash } from "node:crypto";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { loadKzg } from "msm-wasm/kzg";
import { beforeAll, expect, test } from "vitest";
import { root } from "../support/environment.ts";
import { hex, randomBlob, range, refusalOf } from "./support.ts";

const blobs = range(3).map(randomBlob);
let expected;

beforeAll(async () => {
  await using kzg = await loadKzg();
  expected = blobs.map((blob) => {
    const commitment = kzg.blobToKzgCommitment(blob);
    const versionedHash = Uint8Array.from(createHash("sha256").update(commitment).digest()).with(0, 1);
    return { commitment, versionedHash, proof: kzg.computeBlobKzgProof(blob, commitment) };
  });
});

async function withWorkers(options) {
  const workers = [];
  const createWorker = () =>
    workers[workers.push(new Worker(join(root, "dist", "worker.js"), { execArgv: [] })) - 1];
  return [await loadKzg({ threads: 2, createWorker, ...options }), workers];
}

test("workers start with the first call, work on captured blobs, and end with the object", async () => {
  const [kzg, workers] = await withWorkers();
  expect(workers).toHaveLength(0);
  const [given, fractions] = [blobs.map((blob) => blob.slice()), []];
  const proving = kzg.proveBlobs(given, { onProgress: (fraction) => fractions.push(fraction) });
  for (const blob of given.splice(0)) blob.fill(0);
  expect(await proving).toEqual(expected);
  expect(fractions).toEqual([0, 1 / 3, 2 / 3, 0.999, 1]);
  expect([workers.length, kzg.info.notes]).toEqual([2, []]);

  const [cells, proofs] = kzg.computeCellsAndKzgProofs(hex(blobs[0]));
  expect(await kzg.proveBlobs([hex(blobs[0])], { cells: true })).toEqual([
    { commitment: hex(expected[0].commitment), versionedHash: hex(expected[0].versionedHash), cells, proofs },
  ]);
  expect(await kzg.proveBlobs([])).toEqual([]);

  const late = expect(kzg.proveBlobs(blobs)).rejects.toMatchObject({ code: "DISPOSED" });
  await kzg.dispose();
  await late;
  expect(workers.map((worker) => worker.threadId)).toEqual([-1, -1]);
  expect(refusalOf(() => kzg.computeCells(blobs[0])).code).toBe("DISPOSED");
});

test("after a bad blob, an abort and a worker's death, the next call is right", async () => {
  const [kzg, workers] = await withWorkers();
  await expect(kzg.proveBlobs([blobs[0], blobs[1].with(64, 255)])).rejects.toMatchObject({
    code: "SCALAR_OUT_OF_RANGE",
    index: 1,
    message: expect.stringContaining("Field element 2 of blobs[1]"),
  });
  await expect(kzg.proveBlobs(blobs, { cell: true })).rejects.toMatchObject({ code: "BAD_OPTION" });

  const controller = new AbortController();
  const onProgress = (fraction) => fraction > 0 && controller.abort("enough");
  await expect(kzg.proveBlobs(blobs, { signal: controller.signal, onProgress })).rejects.toBe("enough");
  expect(await kzg.proveBlobs(blobs)).toEqual(expected);

  const doomed = expect(kzg.proveBlobs(blobs, { cells: true })).rejects.toMatchObject({
    code: "WORKER_FAILED",
  });
  await Promise.all(workers.map((worker) => worker.terminate()));
  await doomed;
  expect(await Promise.all(blobs.map((blob) => kzg.proveBlobs([blob])))).toEqual(
    expected.map((one) => [one]),
  );
  await kzg.dispose();
});

test("without its worker script it works on the caller's thread, unless the mode was named", async () => {
  const workerUrl = join(root, "dist", "absent.js");
  await using kzg = await loadKzg({ workerUrl, threads: 2 });
  expect(await kzg.proveBlobs(blobs)).toEqual(expected);
  expect(kzg.info.notes).toEqual([expect.stringContaining("absent.js")]);

  await using strict = await loadKzg({ workerUrl, mode: "sharded" });
  await expect(strict.proveBlobs(blobs)).rejects.toMatchObject({ code: "LOAD_FAILED" });
});

test("inline it starts no worker", async () => {
  const [kzg, workers] = await withWorkers({ mode: "inline" });
  expect(await kzg.proveBlobs(blobs.slice(0, 1))).toEqual(expected.slice(0, 1));
  expect(workers).toEqual([]);
  await kzg.dispose();
});
