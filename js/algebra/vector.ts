/** Vectors of scalars. Each lives on one shard, and is copied to another for a job that needs it there. */
import { SCALAR_BYTES, type Scalars } from "../input/scalars.ts";
import type { Job, Shard } from "../jobs/job.ts";
import { blaming, outOfMemory, SCALAR_HINT } from "../pool/errors.ts";
import type { ScalarFormat } from "../types.ts";
import { release } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
import type { Report } from "../util/progress.ts";
import type { VectorOperation } from "../wasm/surface.ts";

/** About the nanoseconds of one element in any operation. */
const ELEMENT_COST = 50;
/** A shard is passed over unless it has room for so many more vectors of the size at hand. */
const ROOM_TO_WORK = 4;

export interface HeldVector {
  id: number;
  length: number;
  shard: number;
}

/** Runs `make` on one shard, which makes the job's vector `id` there. */
export async function makeVector(
  job: Job,
  { shard, length }: Omit<HeldVector, "id">,
  make: (shard: Shard, id: number) => Promise<unknown>,
  { cost = ELEMENT_COST * length, report }: { cost?: number; report?: Report | undefined } = {},
): Promise<HeldVector> {
  const id = job.newObject();
  await job.submit([{ cost, shards: [shard], run: (taker) => make(taker, id) }], report)[0];
  return { id, length, shard };
}

/** Where a new vector should go: on `preferred` while that has room, so that few need to move. */
export async function placeFor(job: Job, length: number, preferred = 0): Promise<Omit<HeldVector, "id">> {
  const { pool } = job.resources;
  const bytes = length * SCALAR_BYTES;
  if (bytes > pool.info.maxMemory) throw outOfMemory(bytes * pool.shards.length, pool.info.maxMemory);
  job.declareNeed(bytes);
  await job.makeRoom(bytes);
  const free = pool.shards.length > 1 ? await pool.all("memoryFree", () => [], { signal: job.signal }) : [0];
  const hasRoom = free[preferred] >= ROOM_TO_WORK * bytes;
  return { length, shard: hasRoom ? preferred : free.indexOf(Math.max(...free)) };
}

/** Decodes scalars on a shard. Their bytes move there. */
export function decodeVector(job: Job, scalars: Scalars, shard: number): Promise<HeldVector> {
  const { bytes, format, reduce, suffix = "" } = scalars;
  return makeVector(job, { shard, length: bytes.length / SCALAR_BYTES }, (taker, id) =>
    taker
      .run("startVector", [id, { bytes, format, reduce }])
      .catch(blaming((index) => `Scalar ${index}${suffix}`, 0, SCALAR_HINT)),
  );
}

/** For each of `shards`, the vector itself if it is there, or else the job's copy of it. */
export async function onShards(
  job: Job,
  vector: HeldVector,
  shards: readonly number[],
): Promise<HeldVector[]> {
  const { signal } = job;
  const others = shards
    .filter((shard) => shard !== vector.shard)
    .map((shard) => job.resources.pool.shards[shard]);
  if (others.length === 0) return [vector];
  const id = job.newObject();
  job.declareNeed(vector.length * SCALAR_BYTES);
  await Promise.all(others.map((other) => other.run("createVector", [id, vector.length], { signal })));
  await readVector(job, vector, "le", (bytes, start) =>
    Promise.all(others.map((other) => other.run("writeVector", [id, start, bytes.slice()], { signal }))),
  );
  return shards.map((shard) => (shard === vector.shard ? vector : { ...vector, id, shard }));
}

export function onEveryShard(job: Job, vector: HeldVector): Promise<HeldVector[]> {
  return onShards(job, vector, [...job.resources.pool.shards.keys()]);
}

/** Lends `use` the vector's bytes a chunk at a time, with the index of the chunk's first element. */
export function readVector(
  job: Job,
  { id, length, shard }: HeldVector,
  format: ScalarFormat,
  use: (bytes: Uint8Array, start: number) => unknown,
): Promise<void> {
  const { signal } = job;
  const { pool } = job.resources;
  const read = async (start: number, end: number): Promise<void> => {
    const bytes = job.secret(
      await pool.shards[shard].run("startReadVector", [id, start, end - start, format], { signal }),
    );
    await use(bytes, start);
    job.discard(bytes);
    release(bytes.buffer);
  };
  return inPieces(length, pool.chunkLength(SCALAR_BYTES), read, signal);
}

/** A new vector from one or two others. A slice starts at `first`. */
export async function operate(
  job: Job,
  operation: VectorOperation,
  operands: readonly HeldVector[],
  place: Omit<HeldVector, "id">,
  { first = 0, report }: { first?: number; report?: Report } = {},
): Promise<HeldVector> {
  const [a, b = a] = (await Promise.all(operands.map((each) => onShards(job, each, [place.shard])))).flat();
  const run = (shard: Shard, id: number): Promise<unknown> =>
    shard.run("startVectorOperation", [id, operation, a.id, b.id, first, place.length]);
  const result = await makeVector(job, place, run, { report });
  for (const copy of [a, b]) if (!operands.includes(copy)) job.free(copy.id);
  return result;
}

/** The elements at `places` of a vector that every shard has, or else all of them, as the scalars of a task. */
export function elementsOf(
  copies: readonly HeldVector[],
  places: Uint32Array = indicesBelow(copies[0].length),
): Scalars {
  const bytes = new Uint8Array(places.buffer, places.byteOffset, places.byteLength);
  return { bytes, format: "le", reduce: false, vector: copies.map(({ id }) => id) };
}

function indicesBelow(count: number): Uint32Array {
  const indices = new Uint32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}
