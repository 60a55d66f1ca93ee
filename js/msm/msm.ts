import { recordSize, SCALAR_BYTES, type Scalars } from "../input/scalars.ts";
import type { Pool } from "../pool/pool.ts";
import type { Format, Tuning } from "../types.ts";
import type { ScalarInput } from "../wasm/surface.ts";

/** About the nanoseconds of one term in G1, for weighing MSMs against each other and against other tasks. */
const TERM_COST = 4000;

/** Bases that have been dealt out to the shards. */
export interface Held {
  id: number;
  /** 0 for G1, 1 for G2. */
  group: number;
  length: number;
  /** They serve one MSM, which would not repay a copy for each shard. */
  isUsedOnce?: boolean | undefined;
}

/** One MSM: `scalars` meet the bases from `offset` on. */
export interface Msm {
  bases: Held;
  /** MSMs that have the same object here decode it once. */
  scalars: Scalars;
  offset: number;
  output: Format;
  tuning?: Tuning | undefined;
}

export function countOf({ scalars }: Msm): number {
  return scalars.bytes.length / recordSize(scalars);
}

/** Some records of `scalars`, which are the command's to keep, as a shard takes them. */
export function inputOf({ format, reduce, vector }: Scalars, bytes: Uint8Array, shard: number): ScalarInput {
  return { bytes, format, reduce, vector: vector?.[shard] };
}

/** The least that an MSM of `count` terms takes on each shard: its scalars, decoded and as tasks read them. */
export function leastMemory(count: number, pool: Pool): number {
  return 2 * SCALAR_BYTES * pool.deal.largestPart(count);
}

export function costOf({ bases }: Msm, count: number): number {
  return count * TERM_COST * (bases.group === 0 ? 1 : 3);
}
