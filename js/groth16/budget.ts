/** What a key and its proofs take of each shard's memory. */
import { LANE_BYTES } from "../fr/transforms.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Pool } from "../pool/pool.ts";
import { MIB, sum } from "../util/bytes.ts";
import type { Key } from "./key.ts";
import type { Query } from "./queries.ts";
import { quotientParts } from "./quotient.ts";

/** A coefficient, with its share of the values that many have in common. */
const COEFFICIENT_BYTES = 16;
/** A chunk of the key on its way in. */
const READING_BYTES = 1.5 * MIB;
/** Less than this would make an MSM's windows narrow, and it slower than one over a key that streams. */
const BUCKET_BYTES_A_THREAD = 2 * MIB;
/** What a shard takes before any work, at most. */
const SHARD_BYTES = 3 * MIB;
/** A longer stretch is hardly faster for each point, and its scalars are copied outside wasm. */
const LONGEST_STRETCH = 2 ** 18;
const SHORTEST_STRETCH = 256;

/** The most that a shard holds for the quotient: the matrices' products, and the witness or the polynomials. */
export function quotientBytes({ domainSize, nVars }: Key, shards: number): number {
  const [{ polynomials }] = quotientParts(shards);
  const polynomialsOrWitness = Math.max(polynomials * domainSize * LANE_BYTES, nVars * SCALAR_BYTES);
  return 2 * domainSize * SCALAR_BYTES + polynomialsOrWitness + READING_BYTES;
}

/** The most workers, up to `shards`, whose equal parts of `maxMemory` each have room for the quotient. */
export function affordableShards(key: Key, maxMemory: number, shards: number): number {
  return Math.max(Math.min(Math.floor(maxMemory / (quotientBytes(key, 2) + SHARD_BYTES)), shards), 1);
}

/** What each shard needs to keep the matrices and so many points of each query, and to prove. */
export function residentBytes(
  pool: Pool,
  key: Key,
  queries: readonly Query[],
  lengths: readonly number[],
): number {
  const shards = pool.shards.length;
  const points = sum(queries.map(({ group }, i) => lengths[i] * group.description.pointMemory));
  const scalars = 2 * SCALAR_BYTES * Math.max(...lengths);
  const msm = (scalars + BUCKET_BYTES_A_THREAD * pool.info.threads) / shards;
  const matrices = key.sections.coefficients.count * COEFFICIENT_BYTES;
  return points / shards + matrices + Math.max(msm, quotientBytes(key, shards));
}

/** How many points of a query to load at a time. Each has an image and a share of the buckets beside it. */
export function stretchLength({ group }: Query, freeOnEachShard: number, shards: number): number {
  const room = (freeOnEachShard - READING_BYTES) * shards;
  const length = Math.floor(room / (2.5 * group.description.pointMemory + 2 * SCALAR_BYTES));
  return Math.min(Math.max(length, SHORTEST_STRETCH), LONGEST_STRETCH);
}
