/** The transform of points, a point's multiples and the pairing, as the tasks of a job. */
import { recordSize, type Scalars } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import { copyToAll } from "../msm/copies.ts";
import { type Held, inputOf } from "../msm/msm.ts";
import type { Range } from "../pool/deal.ts";
import { blaming, SCALAR_HINT } from "../pool/errors.ts";
import type { RunOptions } from "../pool/remote.ts";
import type { Format } from "../types.ts";
import { concat } from "../util/bytes.ts";
import { type Report, split } from "../util/progress.ts";
import type { Domain } from "./transforms.ts";

/** Every worker that takes part of a transform folds all the points first, so more parts gain little. */
const MOST_PARTS = 8;
const SHORTEST_PART = 64;

/** Encodes a range of some results, whose records have `size` bytes. */
export type Encode = (range: Range, size: number, options: RunOptions) => Promise<Uint8Array>;

/** The id under which every shard has all of `bases`. */
async function wholeOnEachShard(job: Job, bases: Held): Promise<number> {
  return job.resources.pool.shards.length > 1 ? copyToAll(job, bases, false) : bases.id;
}

/** Without shared memory, each worker takes a sub-coset. */
export async function transformPoints(
  job: Job,
  bases: Held,
  domain: Domain,
  format: Format,
  report: Report,
): Promise<Encode> {
  const { shards, description } = job.resources.pool;
  const parts =
    2 ** Math.floor(Math.log2(Math.min(shards.length, MOST_PARTS, Math.ceil(bases.length / SHORTEST_PART))));
  const bytes = 3 * bases.length * description.groups[bases.group].pointMemory;
  job.declareNeed(bytes);
  await job.makeRoom(bytes);
  const [source, id] = [await wholeOnEachShard(job, bases), job.newObject()];
  const workers = shards.slice(0, parts);
  const reports = split(report, Array(parts).fill(1));
  await Promise.all(
    workers.map((worker, first) =>
      worker.run("startPointNtt", [source, id, domain.coset, domain.inverse, first, parts], {
        signal: job.signal,
        report: reports[first],
      }),
    ),
  );
  return async ({ start, count }, size, { signal }) => {
    const records = new Uint8Array(count * size);
    const place = async (worker: (typeof workers)[number], first: number): Promise<void> => {
      const [from, to] = [start, start + count].map((index) => Math.ceil((index - first) / parts));
      const own = await worker.run("startExport", [id, from, to - from, format], { signal });
      for (let i = 0; i < to - from; i++) {
        records.set(own.subarray(i * size, (i + 1) * size), ((from + i) * parts + first - start) * size);
      }
    };
    await Promise.all(workers.map(place));
    return records;
  };
}

/** Each shard builds its own table of the one point in `bases`. */
export async function multiplesOf(job: Job, bases: Held, scalars: Scalars, format: Format): Promise<Encode> {
  const { pool } = job.resources;
  const [width, shards] = [recordSize(scalars), pool.shards.length];
  const [point, table] = [await wholeOnEachShard(job, bases), job.newObject()];
  const share = Math.ceil(scalars.bytes.length / width / shards);
  await pool.all("startMultiplesTable", () => [point, table, share], { signal: job.signal });
  return async ({ start, count }, _, options) => {
    const edge = (shard: number): number => start + Math.floor((count * shard) / shards);
    const parts = pool.shards.map((remote, shard) => {
      const input = inputOf(
        scalars,
        scalars.bytes.slice(edge(shard) * width, edge(shard + 1) * width),
        shard,
      );
      const blame = blaming((index) => `Scalar ${index}`, edge(shard), SCALAR_HINT);
      return remote.run("startMultiples", [table, input, format], options).catch(blame);
    });
    // In order, so that the fault reported is the first.
    await Promise.allSettled(parts);
    const records: Uint8Array[] = [];
    for (const part of parts) records.push(await part);
    return shards === 1 ? records[0] : concat(records);
  };
}

/** The coordinates of the pairings' product. Two lists of one length are dealt alike, so each shard pairs its own. */
export async function pairingOf(job: Job, [g1, g2]: readonly number[], report: Report): Promise<Uint8Array> {
  const { signal } = job;
  const { pool } = job.resources;
  const products = await pool.all("startMillerProduct", () => [g1, g2], { signal, report });
  return pool.ask("finishPairing", [concat(products)], { signal });
}
