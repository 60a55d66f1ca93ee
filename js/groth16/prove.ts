/** One proof, as one job. */
import { MsmError } from "../errors.ts";
import { decodePoints, readInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import { runMsms } from "../msm/run.ts";
import { concat, sum, viewOf } from "../util/bytes.ts";
import { between, type Report, split } from "../util/progress.ts";
import { quotientBytes, stretchLength } from "./budget.ts";
import { type ProofPoints, verifies } from "./check.ts";
import { g1Json, g2Json } from "./header.ts";
import { freeOnEachShard, type ProvingKey } from "./proving-key.ts";
import { loadStretch, msmOver, type Query, type QueryName, type Stretch } from "./queries.ts";
import { computeQuotient } from "./quotient.ts";
import type { Phase, ProofResult, ProveOptions } from "./types.ts";

const BAD_WITNESS =
  "The proof does not verify: the witness does not satisfy the circuit, " +
  "it is from another build of the circuit, or the key is damaged.";

export async function timed<T>(phase: Phase, { onPhase }: ProveOptions, work: () => Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await work();
  onPhase?.(phase, performance.now() - start);
  return result;
}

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
    if (this.#options.check !== false) await timed("check", this.#options, () => this.#check(proof));
    return this.#present(proof);
  }

  #quotient(report: Report): Promise<Uint8Array> {
    const { file, resident } = this.#key;
    return timed("ntt", this.#options, () =>
      computeQuotient(this.#job, file, resident?.matrices, this.#witness, report),
    );
  }

  /** Workers that have no part in the quotient, or finish theirs early, go on to the witness's MSMs. */
  async #sumResident(stretches: readonly Stretch[]): Promise<void> {
    const job = this.#job;
    const [reportQuotient, reportWitness, reportH] = split(job.report, [1, 4, 3]);
    const quotient = this.#quotient(reportQuotient);
    const over = (isH: boolean): Stretch[] => stretches.filter(({ query }) => (query.name === "h") === isH);
    const turn = job.resources.pool.shards.length > 1 ? undefined : quotient;
    const ofWitness = this.#prepare(over(false), this.#witness);
    await turn;
    await timed("msm", this.#options, () =>
      Promise.all([
        ofWitness(reportWitness),
        quotient.then((scalars) => this.#prepare(over(true), scalars)(reportH)),
      ]),
    );
  }

  /** The quotient and each stretch have the memory to themselves in turn. */
  async #sumStreaming(): Promise<void> {
    const job = this.#job;
    const queries = [...this.#key.queries].reverse();
    const sizes = queries.map(({ section }) => section.count * section.recordBytes);
    const [reportQuotient, ...reports] = split(job.report, [sum(sizes) / 8, ...sizes]);
    const quotient = await this.#quotient(reportQuotient);
    await timed("msm", this.#options, async () => {
      for (const [i, query] of queries.entries()) {
        await this.#stream(query, query.name === "h" ? quotient : this.#witness, reports[i]);
        if (query.name === "h") job.discard(quotient);
      }
    });
  }

  async #stream(query: Query, scalars: Uint8Array, report: Report): Promise<void> {
    const job = this.#job;
    const { count } = query.section;
    const most = stretchLength(query, await freeOnEachShard(job), job.resources.pool.shards.length);
    for (let start = 0; start < count; ) {
      const stretch = await loadStretch(job, query, start, most, () => undefined);
      stretch.bases.isUsedOnce = true;
      await this.#prepare([stretch], scalars)(between(report, start, stretch.end, count));
      job.free(stretch.bases.id);
      start = stretch.end;
    }
  }

  /** Picks the scalars of some MSMs, and gives what runs them. */
  #prepare(stretches: readonly Stretch[], scalars: Uint8Array): (report: Report) => Promise<void> {
    const job = this.#job;
    const { check = true, tuning } = this.#options;
    const wanted = stretches.filter(({ query, bases }) => bases.length > 0 && (check || query.name !== "ic"));
    const msms = wanted.map((stretch) => msmOver(job, stretch, scalars, tuning));
    return async (report) => {
      for (const [i, point] of (await runMsms(job, msms, report)).entries()) {
        this.#sums[wanted[i].query.name].push(job.secret(point));
        job.discard(msms[i].scalars.bytes);
      }
    };
  }

  async #blind(): Promise<ProofPoints> {
    const { alpha1, beta2, delta2 } = this.#key.header.points;
    const { a, b2, c, h } = this.#sums;
    const [all] = await Promise.all(
      this.#job.submit([
        {
          cost: 0,
          run: (shard) =>
            shard.run("blindProof", [
              concat([alpha1, ...a]),
              concat([beta2, ...b2]),
              concat([...c, ...h]),
              delta2,
            ]),
        },
      ]),
    );
    const size = alpha1.length;
    return { a: all.subarray(0, size), b: all.subarray(size, 3 * size), c: all.subarray(3 * size) };
  }

  async #check(proof: ProofPoints): Promise<void> {
    const job = this.#job;
    const { ic } = this.#sums;
    const inputs =
      ic.length === 1
        ? ic[0]
        : await job.resources.pool.ask("sumPoints", [0, concat(ic), "bigint"], { signal: job.signal });
    if (!(await verifies(job, this.#key.header.points, inputs, proof)))
      throw new MsmError("BAD_WITNESS", BAD_WITNESS);
  }

  #present({ a, b, c }: ProofPoints): ProofResult {
    const [g1, g2] = this.#job.resources.pool.description.groups;
    const { curve, nPublic } = this.#key.header.verificationKey;
    const view = viewOf(this.#witness);
    return {
      proof: {
        pi_a: g1Json(decodePoints(a, g1)[0]),
        pi_b: g2Json(decodePoints(b, g2)[0]),
        pi_c: g1Json(decodePoints(c, g1)[0]),
        protocol: "groth16",
        curve,
      },
      publicSignals: Array.from({ length: nPublic }, (_, i) =>
        String(readInteger(view, (i + 1) * SCALAR_BYTES, SCALAR_BYTES)),
      ),
    };
  }
}
