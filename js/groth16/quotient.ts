/** From a witness to the scalars of the key's H points. */
import { transformCost } from "../algebra/transforms.ts";
import { type HeldVector, makeVector, onEveryShard, operate } from "../algebra/vector.ts";
import type { Job, Shard } from "../jobs/job.ts";
import type { KeyHeader } from "../keys/key-file.ts";
import { blaming } from "../pool/errors.ts";
import { type Report, split } from "../util/progress.ts";
import type { QuotientTerms } from "../wasm/surface.ts";

/** The terms of a b - c that the first shards compute. */
export function quotientTerms(shards: number): QuotientTerms[] {
  return shards === 1 ? ["ab-c"] : ["ab", "-c"];
}

/** Loads some of the key's coefficients, from the `first` on, as the job's matrix on the shards that need it. */
export async function loadMatrix(
  job: Job,
  header: KeyHeader,
  records: Uint8Array,
  first: number,
): Promise<number> {
  const { shards } = job.resources.pool;
  const id = job.newObject();
  const load = (_: unknown, shard: number): Promise<void> =>
    shards[shard].run("readCoefficients", [id, records.slice(), header.domainSize, header.nVars], {
      signal: job.signal,
    });
  await Promise.all(quotientTerms(shards.length).map(load)).catch(
    blaming((index) => `Coefficient ${index} of the key`, first),
  );
  return id;
}

/** The quotient, to which the matrices may come in parts. */
export class Quotient {
  #job: Job;
  #length: number;
  #witness: readonly HeldVector[];
  /** The products with the matrices so far. */
  #rows: number;
  #hasRows = new Set<number>();

  /** Every shard has the witness. */
  constructor(job: Job, { domainSize }: KeyHeader, witness: readonly HeldVector[]) {
    this.#job = job;
    this.#length = domainSize;
    this.#witness = witness;
    this.#rows = job.newObject();
  }

  async add(matrices: readonly number[]): Promise<void> {
    const tasks = quotientTerms(this.#witness.length).map((_, index) => ({
      cost: 0,
      shards: [index],
      run: (shard: Shard) => this.#multiply(shard, matrices),
    }));
    await Promise.all(this.#job.submit(tasks));
  }

  /** Adds the last matrices, and resolves to the scalars on every shard. */
  async finish(matrices: readonly number[], report: Report): Promise<HeldVector[]> {
    const [job, length, terms] = [this.#job, this.#length, quotientTerms(this.#witness.length)];
    const reports = split(
      report,
      terms.map(() => 1),
    );
    const compute = (term: QuotientTerms, shard: number): Promise<HeldVector> => {
      const run = (taker: Shard, id: number): Promise<unknown> =>
        Promise.all([this.#multiply(taker, matrices), taker.run("startQuotient", [id, this.#rows, term])]);
      // Each letter is a polynomial that is transformed twice.
      const cost = 2 * term.replace("-", "").length * transformCost(length);
      return makeVector(job, { shard, length }, run, { cost, report: reports[shard] });
    };
    const parts = await Promise.all(terms.map(compute));
    if (parts.length === 1) return parts;
    const sum = await operate(job, "add", parts, parts[0]);
    for (const { id } of parts) job.free(id);
    return onEveryShard(job, sum);
  }

  /** A shard runs its commands in order, so these need not wait for each other's answers. */
  #multiply(shard: Shard, matrices: readonly number[]): Promise<unknown> {
    const [rows, witness] = [this.#rows, this.#witness[shard.index].id];
    const created = this.#hasRows.has(shard.index) || shard.run("createVector", [rows, 2 * this.#length]);
    this.#hasRows.add(shard.index);
    return Promise.all([
      created,
      ...matrices.map((matrix) => shard.run("startProducts", [rows, matrix, witness])),
    ]);
  }
}
