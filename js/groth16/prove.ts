/** One proof, as the tasks of a job. The mathematics is in crates/msm-core/src/groth16. */
import { decodeVector, elementsOf, type HeldVector, onEveryShard, readVector } from "../algebra/vector.ts";
import { MsmError } from "../errors.ts";
import { integersIn } from "../input/bigint.ts";
import { SCALAR_BYTES, type Scalars } from "../input/scalars.ts";
import type { Job, Shard } from "../jobs/job.ts";
import { type KeyHeader, QUERIES, type QueryName } from "../keys/key-file.ts";
import { runMsms } from "../msm/run.ts";
import { concat, sum } from "../util/bytes.ts";
import { between, type Report, split } from "../util/progress.ts";
import { quotientBytes } from "./budget.ts";
import { proofJson } from "./json.ts";
import type { Stretch } from "./queries.ts";
import { Quotient } from "./quotient.ts";
import type { Phase, ProofResult, ProveOptions } from "./types.ts";
import { judge, type VerifyingKey } from "./verifying-key.ts";

const BAD_WITNESS =
  "The proof does not verify: the witness does not satisfy the circuit, " +
  "it is from another build of the circuit, or the key is damaged.";

/** Parts of a key that are in wasm. The matrices come before any stretch. */
export interface KeyParts {
  matrices: readonly number[];
  hasLastMatrix: boolean;
  stretches: readonly Stretch[];
}

/** A key as one proof meets it: whole, as it arrives, or a part at a time. */
export interface KeyAtHand {
  header: KeyHeader;
  parts: Iterable<KeyParts> | AsyncIterable<KeyParts>;
  /** Asked for after the last part. */
  verifyingKey(): VerifyingKey;
}

/** Starts a phase, and gives what ends it. */
export function stopwatch(phase: Phase, { onPhase }: ProveOptions): () => void {
  const start = performance.now();
  return () => onPhase?.(phase, performance.now() - start);
}

/** The witness has the key's length. Its bytes move to the engine. */
export async function prove(
  job: Job,
  key: KeyAtHand,
  witness: Scalars,
  options: ProveOptions,
  report: Report,
): Promise<ProofResult> {
  const { pool } = job.resources;
  const bytes = quotientBytes(pool, key.header, pool.shards.length);
  job.declareNeed(bytes);
  await job.makeRoom(bytes);

  const w = await onEveryShard(job, await decodeVector(job, witness, 0));
  const { signals, publicSignals } = await publicSignalsOf(job, w[0], key.header);
  const { a, b2, c, h } = await sumQueries(job, key, w, options, report);
  const verifyingKey = key.verifyingKey();
  const run = (shard: Shard): Promise<Uint8Array> =>
    shard.run("finishProof", [verifyingKey.id, concat(a), concat(b2), concat([...c, ...h])]);
  const [proof] = await Promise.all(job.submit([{ cost: 0, run }]));

  if (options.check !== false) {
    const stop = stopwatch("check", options);
    const [reason] = await judge(job, verifyingKey, [{ proof, signals }]);
    if (reason) throw new MsmError("BAD_WITNESS", BAD_WITNESS);
    stop();
  }
  return { proof: proofJson(proof, key.header.curve), publicSignals };
}

async function publicSignalsOf(
  job: Job,
  w: HeldVector,
  { nPublic }: KeyHeader,
): Promise<{ signals: Uint8Array; publicSignals: string[] }> {
  const bytes = new Uint8Array((nPublic + 1) * SCALAR_BYTES);
  await readVector(job, { ...w, length: nPublic + 1 }, "le", (part, start) =>
    bytes.set(part, start * SCALAR_BYTES),
  );
  const [one, ...values] = await integersIn(bytes, job.signal);
  if (one === 1n) return { signals: bytes.subarray(SCALAR_BYTES), publicSignals: values.map(String) };
  throw new MsmError("BAD_WITNESS", "A witness starts with the constant 1, and this one does not.", {
    index: 0,
  });
}

/** For each query, points that add up to its MSM with the witness, or with the quotient. They reveal the witness. */
async function sumQueries(
  job: Job,
  { header, parts }: KeyAtHand,
  w: readonly HeldVector[],
  options: ProveOptions,
  report: Report,
): Promise<Record<QueryName, Uint8Array[]>> {
  const sums: Record<QueryName, Uint8Array[]> = { a: [], b2: [], c: [], h: [] };
  const [reportQuotient, reportSums] = split(report, [1, 7]);
  const total = sum(QUERIES.map((name) => header.points[name]));
  const [quotient, stopQuotient] = [new Quotient(job, header, w), stopwatch("ntt", options)];
  let h: Promise<readonly HeldVector[]> = Promise.resolve([]);
  let [stopSums, done]: [(() => void) | undefined, number] = [undefined, 0];

  const finishQuotient = async (matrices: readonly number[]): Promise<HeldVector[]> => {
    const scalars = await quotient.finish(matrices, reportQuotient);
    stopQuotient();
    return scalars;
  };
  const add = async (stretches: readonly Stretch[], reportThese: Report): Promise<void> => {
    const ofH = stretches.some(({ name }) => name === "h") ? await h : [];
    const msms = stretches.map(({ name, bases, places }) => ({
      bases,
      scalars: elementsOf(name === "h" ? ofH : w, places),
      offset: 0,
      output: "bigint" as const,
      tuning: options.tuning,
    }));
    const points = await runMsms(job, msms, reportThese);
    for (const [i, { name }] of stretches.entries()) sums[name].push(job.secret(points[i]));
  };

  for await (const { matrices, hasLastMatrix, stretches } of parts) {
    if (hasLastMatrix) h = finishQuotient(matrices);
    else if (matrices.length > 0) await quotient.add(matrices);
    // Threads end more evenly on one batch. But a worker with no part in the quotient should not wait for it.
    const isH = ({ name }: Stretch): boolean => name === "h";
    const batches =
      w.length > 1 ? [stretches.filter((each) => !isH(each)), stretches.filter(isH)] : [stretches];
    if (w.length === 1) await h;
    if (stretches.length > 0) stopSums ??= stopwatch("msm", options);
    const count = sum(stretches.map(({ places }) => places.length));
    const reports = split(
      between(reportSums, done, done + count, total),
      batches.map(() => 1),
    );
    await Promise.all([h, ...batches.map((batch, i) => add(batch, reports[i]))]);
    done += count;
  }
  stopSums?.();
  return sums;
}
