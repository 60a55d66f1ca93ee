/** Transforms as the tasks of a job. */
import { SCALAR_BYTES, type ScalarCopy } from "../input/scalars.ts";
import type { Job, Shard, Task } from "../jobs/job.ts";
import { blaming } from "../pool/errors.ts";
import type { Bytes } from "../util/bytes.ts";
import { type HeldVector, makeVector, onShards, placeFor } from "./vector.ts";

/** About the nanoseconds that one value takes in one level. */
const BUTTERFLY_COST = 15;
/** A value as the widest backend keeps it for a transform. */
const LANE_BYTES = 48;
/** Every worker that takes part of a vector reads all of it, so more parts or shorter vectors gain nothing. */
const MOST_PARTS = 4;
const SHORTEST_IN_PARTS = 4096;

export interface Domain {
  /** The root and the shift, little-endian. */
  coset: Uint8Array;
  inverse: boolean;
}

export interface Transform {
  values: ScalarCopy;
  domain: Domain;
}

export function transformCost(length: number): number {
  return BUTTERFLY_COST * length * Math.log2(length);
}

export async function transformVector(
  job: Job,
  vector: HeldVector,
  { coset, inverse }: Domain,
): Promise<HeldVector> {
  const { length } = vector;
  job.declareNeed(length * LANE_BYTES);
  await job.makeRoom(length * (SCALAR_BYTES + LANE_BYTES));
  const place = await placeFor(job, length, vector.shard);
  const [source] = await onShards(job, vector, [place.shard]);
  const run = (shard: Shard, id: number): Promise<unknown> =>
    shard.run("startVectorNtt", [id, source.id, coset, inverse]);
  return makeVector(job, place, run, { cost: transformCost(length), report: job.report });
}

/** Workers without shared memory take a vector each. Where they outnumber those, each takes a sub-coset. */
export async function runTransforms(job: Job, transforms: readonly Transform[]): Promise<Bytes[]> {
  const shardsEach = Math.min(job.resources.pool.shards.length / transforms.length, MOST_PARTS);
  const longest = transforms.reduce((most, { values }) => Math.max(most, values.bytes.length), 0);
  const needed = (longest / SCALAR_BYTES) * (SCALAR_BYTES + LANE_BYTES);
  job.declareNeed(needed);
  await job.makeRoom(needed);
  const results: Bytes[] = [];
  const tasks = transforms.flatMap(({ values, domain }, position) => {
    const { bytes, length, format, reduce, suffix } = values;
    const parts = length < SHORTEST_IN_PARTS ? 1 : 2 ** Math.max(Math.floor(Math.log2(shardsEach)), 0);
    const task = (_: unknown, first: number): Task<void> => ({
      cost: transformCost(length) / parts,
      async run(shard) {
        const input = { bytes: parts > 1 ? bytes.slice() : bytes, format, reduce };
        const outputs = await shard
          .run("startNtt", [input, domain.coset, domain.inverse, first, parts])
          .catch(blaming((index) => `Value ${index}${suffix}`));
        results[position] ??= job.secret(parts > 1 ? new Uint8Array(bytes.length) : (outputs as Bytes));
        if (parts > 1) interleave(outputs, results[position], first, parts);
      },
    });
    return Array.from({ length: parts }, task);
  });
  const running = job.submit(tasks, job.report);
  // In order, so that the fault reported is the first.
  void Promise.allSettled(running);
  for (const task of running) await task;
  return results;
}

function interleave(part: Uint8Array, whole: Uint8Array, first: number, parts: number): void {
  const [from, to] = [new Int32Array(part.buffer), new Int32Array(whole.buffer)];
  for (let i = 0; i < from.length; i++) to[8 * ((i >> 3) * parts + first) + (i & 7)] = from[i];
}
