/** From a witness to the scalars of the key's H points. */
import { addUnreduced, rootOfUnity, scalarBytes } from "../fr/modular.ts";
import { BUTTERFLY_COST } from "../fr/transforms.ts";
import type { Job, Shard } from "../jobs/job.ts";
import { faultAt } from "../pool/errors.ts";
import { release } from "../util/bytes.ts";
import type { Report } from "../util/progress.ts";
import { isRefusal, type QuotientTerms } from "../wasm/surface.ts";
import type { Key } from "./key.ts";
import { releaseRead } from "./queries.ts";

/** snarkjs takes its roots of unity from this, on both curves. */
const GENERATOR = 5n;
/** Reading them takes about twice their bytes in the key. */
const COEFFICIENTS_AT_ONCE = 16384;

/** A part of the quotient, and how many polynomials it transforms. Part i belongs to shard i. */
interface Part {
  terms: QuotientTerms;
  polynomials: number;
}

export function quotientParts(shards: number): Part[] {
  if (shards === 1) return [{ terms: "ab-c", polynomials: 3 }];
  return [
    { terms: "ab", polynomials: 2 },
    { terms: "-c", polynomials: 1 },
  ];
}

/** Reads the key's matrices in chunks, and hands each to `use` as a new object of the job on `shards`. */
async function eachChunk(
  job: Job,
  key: Key,
  shards: readonly Pick<Shard, "run">[],
  use: (id: number, fraction: number) => unknown,
): Promise<void> {
  const { coefficients } = key.sections;
  for (let start = 0; start < coefficients.count; start += COEFFICIENTS_AT_ONCE) {
    job.signal.throwIfAborted();
    const count = Math.min(COEFFICIENTS_AT_ONCE, coefficients.count - start);
    const records = await coefficients.read(start, count, job.signal);
    const id = job.newObject();
    const read = (shard: Pick<Shard, "run">): Promise<void> =>
      shard.run("readCoefficients", [id, records.slice(), key.domainSize, key.nVars]);
    await Promise.all(shards.map(read)).catch((thrown) => {
      if (!isRefusal(thrown) || thrown.index === undefined) throw thrown;
      throw faultAt(`Coefficient ${start + thrown.index} of the key`, start + thrown.index, thrown);
    });
    releaseRead(coefficients, records);
    await use(id, (start + count) / coefficients.count);
  }
}

/** The ids of the matrices' chunks, on the shards that need them. The job owns them. */
export async function loadMatrices(job: Job, key: Key, report: Report): Promise<number[]> {
  const { shards } = job.resources.pool;
  const ids: number[] = [];
  await eachChunk(job, key, shards.slice(0, quotientParts(shards.length).length), (id, fraction) => {
    ids.push(id);
    report(fraction);
  });
  return ids;
}

/** Takes the quotient's memory and frees it again: only trying shows whether the heap has a gap for it. */
export async function reserveQuotient(job: Job, { domainSize }: Key): Promise<void> {
  const { shards } = job.resources.pool;
  const id = job.newObject();
  const reserve = ({ terms }: Part, index: number): Promise<unknown> =>
    shards[index].run("startAssignment", [id, new Uint8Array(), domainSize, terms], { signal: job.signal });
  await Promise.all(quotientParts(shards.length).map(reserve));
  job.free(id);
}

/** The scalars of a quotient. Each may be up to twice r. */
export interface Quotient {
  /** The job's secret. Each range is read once, and that of a resident key is the whole. */
  read(start: number, end: number): Promise<Uint8Array>;
  free(): void;
}

/**
 * Without `matrices` the key streams. Then each chunk of them is read, applied and dropped, and the scalars stay
 * in wasm, so that little is held outside it.
 */
export async function computeQuotient(
  job: Job,
  key: Key,
  matrices: readonly number[] | undefined,
  witness: Uint8Array,
  report: Report,
): Promise<Quotient> {
  const { order, shards } = job.resources.pool;
  const { domainSize } = key;
  const shift = scalarBytes(rootOfUnity(GENERATOR, 2 * domainSize, order));
  const id = job.newObject();
  let lastAssignment: Promise<unknown> = Promise.resolve();
  const compute = async (shard: Shard, terms: QuotientTerms): Promise<Uint8Array> => {
    const assign = (): Promise<unknown> =>
      shard.run("startAssignment", [id, witness.slice(), domainSize, terms]);
    const apply = (chunk: number): Promise<unknown> => shard.run("startProducts", [id, chunk]);
    const finish = (): Promise<Uint8Array> => shard.run("startQuotient", [id, shift, terms, !matrices]);
    // A shard runs its commands in order, so these need not wait for each other's answers.
    if (matrices) return (await Promise.all([Promise.all([assign(), ...matrices.map(apply)]), finish()]))[1];
    // One copy of the witness is on its way at a time.
    lastAssignment = lastAssignment.then(assign);
    await lastAssignment;
    await eachChunk(job, key, [shard], (chunk) => apply(chunk).then(() => job.free(chunk)));
    return finish();
  };
  const tasks = quotientParts(shards.length).map(({ terms, polynomials }, index) => ({
    cost: 2 * polynomials * BUTTERFLY_COST * domainSize * Math.log2(domainSize),
    shards: [index],
    run: (shard: Shard) => compute(shard, terms),
  }));
  const results = await Promise.all(job.submit(tasks, report));
  const read = async (start: number, end: number): Promise<Uint8Array> => {
    const reading = tasks.map((task) => ({
      ...task,
      cost: 0,
      run: (shard: Shard) => shard.run("readQuotient", [id, start, end]),
    }));
    const [scalars, others] = matrices ? results : await Promise.all(job.submit(reading));
    if (!others) return scalars;
    addUnreduced(scalars, others);
    job.discard(others);
    release(others.buffer);
    return scalars;
  };
  return { read, free: () => job.free(id) };
}
