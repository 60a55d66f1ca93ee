/** Copies of bases, which let another shard than their owner work on them. They live in the engine's cache. */
import type { Cached } from "../jobs/cache.ts";
import type { Job } from "../jobs/job.ts";
import type { Range } from "../pool/deal.ts";
import { inPieces } from "../util/pace.ts";
import { type Loan, planLoans, timeWith } from "./loans.ts";
import type { Held } from "./msm.ts";

/** Loans are made, or made again, for at least this gain. */
const LEAST_GAIN = 1.15;

/** Either every shard has all the bases, as the one object of `ids`, or `loans[i]` is the object `ids[i]`. */
export interface Copies extends Cached {
  loans?: readonly Loan[];
}

export function copiesOf({ resources }: Job, bases: Held): Copies | undefined {
  return resources.cache.get(bases.id);
}

/** Copies all of `bases` to every shard if there is room, or else lends the slow shards' bases to the fast. */
export async function makeCopies(job: Job, bases: Held): Promise<void> {
  const { pool, cache, queue } = job.resources;
  const { signal } = job;
  const before = copiesOf(job, bases);
  if (before && !before.loans) return;
  const room = (await cache.room(signal)).map((bytes, shard) => bytes + (before?.bytes[shard] ?? 0));
  const measure = (length: number, withImages: boolean): Promise<Float64Array> =>
    pool.ask("measureCopy", [bases.id, length, withImages], { signal });

  const [wholeBytes, recordSize] = await measure(bases.length, true);
  if (!bases.isUsedOnce && wholeBytes <= Math.min(...room)) {
    cache.drop(bases.id);
    const id = await copyToAll(job, bases, true);
    return remember(job, bases, { ids: [id], bytes: room.map(() => wholeBytes) });
  }

  const whole = { start: 0, count: bases.length };
  const parts = pool.shards.map((_, shard) => pool.deal.localRange(shard, whole).count);
  const loans = planLoans(
    parts,
    queue.speeds,
    room.map((bytes) => bytes / recordSize),
  );
  const time = (lent: readonly Loan[]): number => timeWith(lent, parts, queue.speeds);
  if (time(loans) * LEAST_GAIN > time(before?.loans ?? [])) return;
  cache.drop(bases.id);
  const ids = loans.map(() => job.newObject());
  const bytes = room.map(() => 0);
  for (const [position, loan] of loans.entries()) {
    bytes[loan.borrower] += (await measure(loan.count, false))[0];
    await lend(job, bases, ids[position], loan, recordSize);
  }
  remember(job, bases, { ids, bytes, loans });
}

function remember(job: Job, bases: Held, copies: Copies): void {
  for (const id of copies.ids) job.handOver(id);
  job.resources.cache.set(bases.id, copies);
}

/** Gives every shard all of `bases`, as an object of the job. */
export async function copyToAll(job: Job, bases: Held, withImages: boolean): Promise<number> {
  const { signal } = job;
  const { pool } = job.resources;
  const id = job.newObject();
  const [, size] = await pool.ask("measureCopy", [bases.id, bases.length, withImages], { signal });
  await pool.all("createCopy", () => [bases.id, id, bases.length, withImages], { signal });
  const copyChunk = async (start: number, end: number): Promise<void> => {
    const range = { start, count: end - start };
    const read = ({ start, count }: Range): [number, number, number] => [bases.id, start, count];
    const parts = await pool.all("readStored", (shard) => read(pool.deal.localRange(shard, range)), {
      signal,
    });
    const records = pool.deal.gather(parts, size, range);
    const last = pool.shards.length - 1;
    await pool.all("appendStored", (shard) => [id, shard < last ? records.slice() : records], { signal });
  };
  await inPieces(bases.length, pool.chunkLength(size * pool.shards.length), copyChunk, signal);
  return id;
}

async function lend(
  { resources: { pool }, signal }: Job,
  bases: Held,
  id: number,
  loan: Loan,
  size: number,
): Promise<void> {
  const [owner, borrower] = [pool.shards[loan.owner], pool.shards[loan.borrower]];
  await borrower.run("createCopy", [bases.id, id, loan.count, false], { signal });
  const copyChunk = async (start: number, end: number): Promise<void> => {
    const records = await owner.run("readStored", [bases.id, loan.start + start, end - start], { signal });
    await borrower.run("appendStored", [id, records], { signal });
  };
  await inPieces(loan.count, pool.chunkLength(size * pool.shards.length), copyChunk, signal);
}
