/** Points in wasm, dealt out to the shards: filling them with records, and reading them out. */
import { hasCode, type MsmError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import type { Range } from "../pool/deal.ts";
import type { Pool } from "../pool/pool.ts";
import type { RunOptions } from "../pool/remote.ts";
import type { Validation } from "../types.ts";
import { ignore } from "../util/abort.ts";
import type { Bytes } from "../util/bytes.ts";
import type { RecordFormat, Refusal, TableShape } from "../wasm/surface.ts";

export const NO_TABLE: TableShape = { method: "none", rows: 1, stride: 0 };

/** No memory holds this many points, and a larger count would not survive the way into wasm. */
const COUNT_CEILING = 2 ** 31;

/** Bases that are being filled. */
export interface Filling {
  id: number;
  format: RecordFormat;
  size: number;
  validate: Validation;
  /** What a message calls the point at fault. */
  subject?: (index: number) => string;
}

/** Declares the memory of `count` bases, and has the cache make way for it. */
export async function expectBases(job: Job, group: number, shape: TableShape, count: number): Promise<void> {
  const { pool } = job.resources;
  const { pointMemory } = pool.description.groups[group];
  const points = pool.deal.largestPart(count) * shape.rows * (shape.method === "lfg" ? 3 : 1);
  job.declareNeed(points * pointMemory);
  await job.makeRoom(points * pointMemory);
}

/** Makes empty bases, which belong to the job, and resolves to their id. */
export async function createBases(
  job: Job,
  group: number,
  shape: TableShape,
  expected: number,
): Promise<number> {
  const { pool } = job.resources;
  const id = job.newObject();
  const share = (shard: number): number =>
    Math.min(pool.deal.localRange(shard, { start: 0, count: expected }).count, COUNT_CEILING);
  await expectBases(job, group, shape, expected);
  await pool.all("createBases", (shard) => [id, group, shape, share(shard) || undefined], {
    signal: job.signal,
  });
  return id;
}

/** Deals chunks of records out to the shards, and reads each chunk while the one before it is decoded. */
export async function appendAll(
  job: Job,
  { id, format, size, validate, subject }: Filling,
  nextChunk: () => Promise<Uint8Array>,
  options: (start: number, end: number) => RunOptions,
): Promise<number> {
  const { pool } = job.resources;
  let length = 0;
  let decoding: Promise<unknown> = Promise.resolve();
  /** A point outside the subgroup, which only the end of a load reveals, may come before the fault. */
  const earliest = async (
    known: Map<number, Refusal>,
    { signal }: RunOptions,
  ): Promise<MsmError | undefined> => {
    const isAboutData = [...known.values()].every(({ index }) => index !== undefined);
    const check = (shard: number): [number, Validation] | undefined =>
      validate === "subgroup" && isAboutData && !known.has(shard) ? [id, validate] : undefined;
    const { refusals } = await pool.settle("startFinish", check, { signal });
    const all = new Map([...known, ...[...refusals].filter(([, { index }]) => index !== undefined)]);
    return all.size > 0 ? pool.firstFault(all, subject) : undefined;
  };
  for (;;) {
    // A refusal must not wait for a source that has stalled.
    const reading = nextChunk();
    reading.catch(ignore);
    await decoding;
    const chunk = await reading.catch(async (error) => {
      throw (hasCode(error, "BAD_LENGTH") && (await earliest(new Map(), options(length, length)))) || error;
    });
    if (chunk.length === 0) return length;
    const start = length;
    const count = Math.floor(chunk.length / size);
    const records = chunk.subarray(0, count * size);
    length += count;
    // A stream may be longer than it said. No point is four times as large loaded as it is compressed.
    await job.makeRoom(4 * records.length);
    const run = options(start, length);
    const partOf = (shard: number): Uint8Array =>
      pool.shards.length > 1 ? pool.deal.partOf(shard, records, size, start) : pool.shards[0].lend(records);
    decoding = pool.all(
      "startAppend",
      (shard) => [id, partOf(shard), format, validate],
      run,
      async (refusals) => (await earliest(refusals, run)) as MsmError,
    );
  }
}

export async function exportRange(
  pool: Pool,
  id: number,
  range: Range,
  format: RecordFormat,
  size: number,
  options: RunOptions,
): Promise<Bytes> {
  const ownPart = (shard: number): [number, number, number, RecordFormat] => {
    const { start, count } = pool.deal.localRange(shard, range);
    return [id, start, count, format];
  };
  return pool.deal.gather(await pool.all("startExport", ownPart, options), size, range);
}
