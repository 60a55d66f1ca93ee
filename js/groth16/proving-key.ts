/** A key on an engine: resident if it fits, and else left where it is, to be read for each proof. */
import type { GroupContext } from "../api/context.ts";
import { internalsOf } from "../api/internals.ts";
import { badFile, hasCode } from "../errors.ts";
import { longestTransform } from "../fr/modular.ts";
import type { Job } from "../jobs/job.ts";
import type { Runner } from "../jobs/runner.ts";
import { makeCopies } from "../msm/copies.ts";
import { TERMS_WORTH_A_COPY } from "../msm/run.ts";
import { outOfMemory } from "../pool/errors.ts";
import type { PairingEngine, Validation } from "../types.ts";
import { MIB } from "../util/bytes.ts";
import { type Report, split } from "../util/progress.ts";
import { quotientBytes, residentBytes } from "./budget.ts";
import { type Header, readHeader } from "./header.ts";
import type { Key } from "./key.ts";
import { countFinite, isSparse, loadStretch, type Query, type Stretch } from "./queries.ts";
import { loadMatrices, reserveQuotient } from "./quotient.ts";

export interface ProvingKey {
  runner: Runner;
  file: Key;
  header: Header;
  queries: readonly Query[];
  resident: Resident | undefined;
}

interface Resident {
  matrices: readonly number[];
  /** One for each query. */
  stretches: readonly Stretch[];
}

interface Loading {
  validate: Validation;
  isUsedOnce: boolean;
  signal: AbortSignal;
  onProgress: Report;
}

export async function loadProvingKey(
  engine: PairingEngine,
  file: Key,
  loading: Loading,
): Promise<ProvingKey> {
  const runner = internalsOf<Runner>(engine) as Runner;
  if (2 * file.domainSize > longestTransform(runner.pool.order)) {
    throw badFile(`The key's domain of ${file.domainSize} is too large for its curve`);
  }
  const header = await readHeader(engine, file, loading.signal);
  // B1 serves only the textbook's blinding.
  const queries = (["ic", "a", "b2", "c", "h"] as const).map((name) => ({
    name,
    section: file.sections[name],
    group: internalsOf<GroupContext>(name === "b2" ? engine.g2 : engine.g1) as GroupContext,
    validate: loading.validate,
    firstScalar: name === "c" ? file.nPublic + 1 : 0,
  }));
  const load = async (job: Job): Promise<Resident | undefined> =>
    (await fits(job, file, queries)) ? loadResident(job, file, queries, loading.isUsedOnce) : undefined;
  const resident = await runner.run(loading, load).catch((error) => {
    // The estimate has fallen short, and the job has freed what it had loaded.
    if (!hasCode(error, "OUT_OF_MEMORY")) throw error;
    return undefined;
  });
  if (resident) await file.close();
  else await runner.run({ signal: loading.signal }, (job) => checkRoomToStream(job, file));
  return { runner, file, header, queries, resident };
}

export async function freeOnEachShard({ resources, signal }: Job): Promise<number> {
  return Math.min(...(await resources.pool.all("memoryFree", () => [], { signal })));
}

async function fits(job: Job, file: Key, queries: readonly Query[]): Promise<boolean> {
  const { pool } = job.resources;
  const free = await freeOnEachShard(job);
  const hasRoom = (lengths: number[]): boolean => residentBytes(pool, file, queries, lengths) <= free;
  const lengths = queries.map(({ section }) => section.count);
  if (hasRoom(lengths)) return true;
  // Only where it decides the matter are A and B read, to count their points that are not at infinity.
  if (!hasRoom(queries.map((query, i) => (isSparse(query) ? 0 : lengths[i])))) return false;
  for (const [i, query] of queries.entries()) {
    if (isSparse(query))
      lengths[i] = await countFinite(query, pool.chunkLength(query.section.recordBytes), job.signal);
  }
  return hasRoom(lengths);
}

async function loadResident(
  job: Job,
  file: Key,
  queries: readonly Query[],
  isUsedOnce: boolean,
): Promise<Resident> {
  const sections = [file.sections.coefficients, ...queries.map(({ section }) => section)];
  const [reportMatrices, ...reports] = split(
    job.report,
    sections.map(({ count, recordBytes }) => count * recordBytes + 1),
  );
  const matrices = await loadMatrices(job, file, reportMatrices);
  const stretches: Stretch[] = [];
  for (const [i, query] of queries.entries()) {
    stretches.push(await loadStretch(job, query, 0, Number.POSITIVE_INFINITY, reports[i]));
  }
  await reserveQuotient(job, file);
  for (const { bases } of stretches) {
    bases.isUsedOnce = isUsedOnce;
    // Left to the first proof, the copies would wait for its quotient, and its MSMs for them.
    const isWorthCopying = !isUsedOnce && bases.length >= TERMS_WORTH_A_COPY;
    if (isWorthCopying && job.resources.pool.shards.length > 1) await makeCopies(job, bases);
  }
  for (const id of [...matrices, ...stretches.map(({ bases }) => bases.id)]) job.keep(id);
  return { matrices, stretches };
}

/** The quotient does not stream, so a key for which it has no room is refused before any witness is made. */
async function checkRoomToStream(job: Job, file: Key): Promise<void> {
  const { info, shards } = job.resources.pool;
  const missing = quotientBytes(file, shards.length) - (await freeOnEachShard(job));
  if (missing <= 0) return;
  const needed = info.maxMemory + (missing + MIB) * shards.length;
  const fix = shards.length > 2 ? "Raise maxMemory, or use fewer threads." : "Raise maxMemory.";
  throw outOfMemory(Math.ceil(needed / MIB) * MIB, info.maxMemory, fix);
}
