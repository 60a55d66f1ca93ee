/** What a key and its proofs take of each shard's memory. */
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Resources } from "../jobs/job.ts";
import { type KeyHeader, QUERIES, type QueryName } from "../keys/key-file.ts";
import { outOfMemory } from "../pool/errors.ts";
import type { Pool } from "../pool/pool.ts";
import { MIB, sum } from "../util/bytes.ts";
import { quotientTerms } from "./quotient.ts";

/** A coefficient in wasm: usually with a share of the values that many have in common, and at most with its own. */
const TERM_BYTES = { usual: 16, most: 48 };
/** A run of the key on its way in. */
const READING_BYTES = 1.5 * MIB;
/** Less than this would make an MSM's windows narrow, and it slower than one over a key that streams. */
const BUCKET_BYTES_A_THREAD = 2 * MIB;
/** The smallest buckets, and those of the subgroup check. */
const LEAST_BYTES_A_THREAD = MIB / 2;
/** What a shard takes before any work, at most. */
const SHARD_BYTES = 3 * MIB;
const SHORTEST_STRETCH = 256;

export function groupOf(query: QueryName): number {
  return query === "b2" ? 1 : 0;
}

function pointBytes({ description }: Pool, query: QueryName): number {
  return description.groups[groupOf(query)].pointMemory;
}

export async function freeOnEachShard({ pool }: Resources): Promise<number> {
  return Math.min(...(await pool.all("memoryFree", () => [])));
}

/** The most that one of so many shards holds until the quotient is there. */
export function quotientBytes(
  { description }: Pool,
  { domainSize, nVars }: KeyHeader,
  shards: number,
): number {
  return (
    nVars * SCALAR_BYTES + domainSize * description.quotientRowBytes[quotientTerms(shards)[0]] + READING_BYTES
  );
}

/** The most workers, up to the pool's, whose equal parts of `maxMemory` each have room for the quotient. */
export function affordableShards(pool: Pool, header: KeyHeader): number {
  const each = quotientBytes(pool, header, 2) + SHARD_BYTES;
  return Math.max(Math.min(Math.floor(pool.info.maxMemory / each), pool.shards.length), 1);
}

/** Whether the key can stay in wasm with room to prove: probably, or if it is to be read only once, surely. */
export async function fits(
  resources: Resources,
  header: KeyHeader,
  how: "probably" | "surely",
): Promise<boolean> {
  const { pool } = resources;
  const { points, nVars, domainSize, coefficients } = header;
  const shards = pool.shards.length;
  const matrices = coefficients * (how === "surely" ? TERM_BYTES.most : TERM_BYTES.usual);
  const key = sum(QUERIES.map((query) => points[query] * pointBytes(pool, query))) / shards + matrices;
  const terms = 2 * SCALAR_BYTES * Math.max(...Object.values(points));
  const msm =
    (nVars + domainSize) * SCALAR_BYTES + (terms + BUCKET_BYTES_A_THREAD * pool.info.threads) / shards;
  const quotient = quotientBytes(pool, header, shards);
  // While a key arrives, the gaps that one step leaves may be too small for the next.
  const proof = how === "surely" ? msm + quotient : Math.max(msm, quotient);
  return key + proof <= (await freeOnEachShard(resources));
}

/** The quotient does not stream, so a key for which it has no room is refused before any witness is made. */
export async function checkRoomToStream(resources: Resources, header: KeyHeader): Promise<void> {
  const { pool } = resources;
  const { info, shards } = pool;
  const least =
    quotientBytes(pool, header, shards.length) + (LEAST_BYTES_A_THREAD * info.threads) / shards.length;
  const missing = least - (await freeOnEachShard(resources));
  if (missing <= 0) return;
  const needed = info.maxMemory + (missing + MIB) * shards.length;
  const fix = shards.length > 2 ? "Raise maxMemory, or use fewer threads." : "Raise maxMemory.";
  throw outOfMemory(Math.ceil(needed / MIB) * MIB, info.maxMemory, fix);
}

/** How many points of a query to load at a time. Each has an image and a share of the buckets beside it. */
export async function stretchLength(resources: Resources, query: QueryName): Promise<number> {
  const { pool } = resources;
  const room = ((await freeOnEachShard(resources)) - READING_BYTES) * pool.shards.length;
  const length = Math.floor(room / (2.5 * pointBytes(pool, query) + 2 * SCALAR_BYTES));
  return Math.max(length, SHORTEST_STRETCH);
}
