import type { Kzg } from "msm-wasm/kzg";
import { BLOB_STEPS, keysOf } from "../catalog.ts";
import { engineOptions } from "../downloads/engine-files.ts";
import { VisitorError } from "../failures.ts";
import type { BlobReport, BlobTiming } from "../report/report.ts";
import { time } from "../time.ts";
import { summarise } from "./measure.ts";
import type { Run } from "./run.ts";

const BLOBS = 6;
const BLOB_BYTES = 131_072;
/** `getRandomValues` fills no more at once. */
const RANDOM_BYTES = 65_536;

function randomBlob(): Uint8Array {
  const blob = new Uint8Array(BLOB_BYTES);
  for (let at = 0; at < BLOB_BYTES; at += RANDOM_BYTES)
    crypto.getRandomValues(blob.subarray(at, at + RANDOM_BYTES));
  // Each element must be below the group's order, whose first byte is 0x73.
  return blob.map((byte, i) => (i % 32 ? byte : byte % 0x73));
}

async function commitOnce(kzg: Kzg): Promise<BlobTiming> {
  const blob = randomBlob();
  const commitment = await time(() => kzg.blobToKzgCommitment(blob));
  const proof = await time(() => kzg.computeBlobKzgProof(blob, commitment.value));
  const check = await time(() => kzg.verifyBlobKzgProof(blob, commitment.value, proof.value));
  if (!check.value)
    throw new VisitorError("A commitment did not verify. Do not rely on msm-wasm in this browser.");
  return { commit: commitment.ms, prove: proof.ms, verify: check.ms };
}

const medians = (timings: BlobTiming[]) =>
  Object.fromEntries(
    keysOf(BLOB_STEPS).map((step) => [step, summarise(timings.map((timing) => timing[step])).ms]),
  ) as BlobTiming;

/** Makes the synchronous calls that a wallet makes. The page draws, and Stop acts, between two blobs. */
export async function commitToBlobs(run: Run): Promise<void> {
  const { report, downloads, signal } = run;
  run.advance({ title: "Committing to a blob", detail: "Loading Ethereum's setup" });
  const { loadKzg } = await downloads.script<typeof import("msm-wasm/kzg")>("kzg");
  const options = await engineOptions({ ...report.settings, mode: "inline", threads: "auto" }, run);
  const { value: kzg, ms: loadMs } = await downloads.timeOffline(() => loadKzg(options));
  try {
    const blob: BlobReport = { backend: kzg.info.backend, loadMs };
    report.blob = blob;
    const timings: BlobTiming[] = [];
    while (timings.length < BLOBS) {
      run.advance({ detail: `Blob ${timings.length + 1} of ${BLOBS}`, fraction: timings.length / BLOBS });
      await run.showResults();
      signal.throwIfAborted();
      timings.push(await commitOnce(kzg));
      const [first, ...later] = timings;
      Object.assign(blob, { first, warm: later.length > 0 ? medians(later) : undefined });
    }
  } finally {
    await kzg.dispose();
  }
}
