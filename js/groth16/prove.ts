/** One proof, as one job. */
import { MsmError } from "../errors.ts";
import { decodePoints, readInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Job, Shard } from "../jobs/job.ts";
import { SNARKJS_NAMES } from "../manifest.ts";
import type { Msm } from "../msm/msm.ts";
import { runMsms } from "../msm/run.ts";
import { ignore } from "../util/abort.ts";
import { concat, release, sum, viewOf } from "../util/bytes.ts";
import { between, type Report, split } from "../util/progress.ts";
import { quotientBytes, stretchLength } from "./budget.ts";
import { type ProofPoints, verifies } from "./check.ts";
import { g1Json, g2Json } from "./header.ts";
import { freeOnEachShard, type ProvingKey } from "./proving-key.ts";
import { loadStretch, msmOver, type Query, type QueryName, type Stretch } from "./queries.ts";
import { computeQuotient, type Quotient } from "./quotient.ts";
import type { Phase, ProofResult, ProveOptions } from "./types.ts";

const BAD_WITNESS =
  "The proof does not verify: the witness does not satisfy the circuit, " +
  "it is from another build of the circuit, or the key is damaged.";

/** Starts a phase, and gives what ends it. */
export function stopwatch(phase: Phase, { onPhase }: ProveOptions): () => void {
  const start = performance.now();
  return () => onPhase?.(phase, performance.now() - start);
}

/** An MSM, and the query that its sum is part of. */
type Part = Msm & { name: QueryName };

export class Proving {
  #job: Job;
  #key: ProvingKey;
  #witness: Uint8Array;
  #options: ProveOptions;
  /** The points that add up to each query's MSM. They reveal the witness. */
  #sums: Record<QueryName, Uint8Array[]> = { ic: [], a: [], b2: [], c: [], h: [] };

  /** `witness` is little-endian, of the key's length, and below r. */
  constructor(job: Job, key: ProvingKey, witness: Uint8Array, options: ProveOptions) {
    this.#job = job;
    this.#key = key;
    this.#witness = witness;
    this.#options = options;
  }

  async run(): Promise<ProofResult> {
    const job = this.#job;
    const { file, resident } = this.#key;
    const bytes = quotientBytes(file, job.resources.pool.shards.length);
    job.declareNeed(bytes);
    await job.makeRoom(bytes);
    await (resident ? this.#sumResident(resident.stretches) : this.#sumStreaming());
    const proof = await this.#blind();
    if (this.#options.check !== false) await this.#check(proof);
    return this.#present(proof);
  }

  async #quotient(report: Report): Promise<Quotient> {
    const { file, resident } = this.#key;
    const stop = stopwatch("ntt", this.#options);
    const quotient = await computeQuotient(this.#job, file, resident?.matrices, this.#witness, report);
    stop();
    return quotient;
  }

  async #sumResident(stretches: readonly Stretch[]): Promise<void> {
    const job = this.#job;
    const [reportQuotient, report] = split(job.report, [1, 7]);
    const over = (isH: boolean): Stretch[] => stretches.filter(({ query }) => (query.name === "h") === isH);
    const ofQuotient = this.#quotient(reportQuotient)
      .then((quotient) => quotient.read(0, this.#key.file.domainSize))
      .then((scalars) => this.#parts(over(true), scalars));
    const ofWitness = this.#parts(over(false), this.#witness);
    // Threads end more evenly on one batch. But a worker that is done with the quotient should not wait for it.
    const batches =
      job.resources.pool.shards.length > 1
        ? [ofWitness, ofQuotient]
        : [[...ofWitness, ...(await ofQuotient)]];
    const reports = split(
      report,
      batches.map(() => 1),
    );
    const stop = stopwatch("msm", this.#options);
    await Promise.all(batches.map(async (parts, i) => this.#sum(await parts, reports[i])));
    stop();
  }

  /** The quotient and each stretch have the memory to themselves in turn. */
  async #sumStreaming(): Promise<void> {
    const job = this.#job;
    // H comes first, so that its scalars can go.
    const queries = [...this.#key.queries].reverse();
    const sizes = queries.map(({ section }) => section.count * section.recordBytes);
    const [reportQuotient, ...reports] = split(job.report, [sum(sizes) / 8, ...sizes]);
    const quotient = await this.#quotient(reportQuotient);
    const stop = stopwatch("msm", this.#options);
    for (const [i, query] of queries.entries()) {
      await this.#stream(query, quotient, reports[i]);
      if (query.name === "h") quotient.free();
    }
    stop();
  }

  async #stream(query: Query, quotient: Quotient, report: Report): Promise<void> {
    const job = this.#job;
    const { count } = query.section;
    const most = stretchLength(query, await freeOnEachShard(job), job.resources.pool.shards.length);
    for (let start = 0; start < count; ) {
      const stretch = await loadStretch(job, query, start, most, ignore);
      stretch.bases.isUsedOnce = true;
      const ofH = query.name === "h" && (await quotient.read(start, stretch.end));
      const parts = ofH ? this.#parts([stretch], ofH, start) : this.#parts([stretch], this.#witness);
      if (ofH) this.#drop(ofH);
      await this.#sum(parts, between(report, start, stretch.end, count));
      job.free(stretch.bases.id);
      release(stretch.places.buffer);
      start = stretch.end;
    }
  }

  #parts(stretches: readonly Stretch[], scalars: Uint8Array, first = 0): Part[] {
    const { check = true, tuning } = this.#options;
    return stretches
      .filter(({ query, bases }) => bases.length > 0 && (check || query.name !== "ic"))
      .map((stretch) => ({
        ...msmOver(this.#job, stretch, scalars, first),
        name: stretch.query.name,
        tuning,
      }));
  }

  async #sum(parts: readonly Part[], report: Report): Promise<void> {
    const job = this.#job;
    for (const [i, point] of (await runMsms(job, parts, report)).entries()) {
      this.#sums[parts[i].name].push(job.secret(point));
      this.#drop(parts[i].scalars.bytes);
    }
  }

  #drop(secret: Uint8Array): void {
    this.#job.discard(secret);
    release(secret.buffer);
  }

  async #blind(): Promise<ProofPoints> {
    const { alpha1, beta2, delta2 } = this.#key.header.points;
    const { a, b2, c, h } = this.#sums;
    const run = (shard: Shard): Promise<Uint8Array> =>
      shard.run("blindProof", [concat([alpha1, ...a]), concat([beta2, ...b2]), concat([...c, ...h]), delta2]);
    const points = await this.#job.submit([{ cost: 0, run }])[0];
    const size = alpha1.length;
    return { a: points.subarray(0, size), b: points.subarray(size, 3 * size), c: points.subarray(3 * size) };
  }

  async #check(proof: ProofPoints): Promise<void> {
    const job = this.#job;
    const { resources, signal } = job;
    const stop = stopwatch("check", this.#options);
    const inputs = await resources.pool.ask("sumPoints", [0, concat(this.#sums.ic), "bigint"], { signal });
    if (!(await verifies(job, this.#key.header.points, inputs, proof))) {
      throw new MsmError("BAD_WITNESS", BAD_WITNESS);
    }
    stop();
  }

  #present({ a, b, c }: ProofPoints): ProofResult {
    const [g1, g2] = this.#job.resources.pool.description.groups;
    const { curve, nPublic } = this.#key.file;
    const view = viewOf(this.#witness);
    return {
      proof: {
        pi_a: g1Json(decodePoints(a, g1)[0]),
        pi_b: g2Json(decodePoints(b, g2)[0]),
        pi_c: g1Json(decodePoints(c, g1)[0]),
        protocol: "groth16",
        curve: SNARKJS_NAMES[curve],
      },
      publicSignals: Array.from({ length: nPublic }, (_, i) =>
        String(readInteger(view, (i + 1) * SCALAR_BYTES, SCALAR_BYTES)),
      ),
    };
  }
}
