/** One MSM cut by its windows, into tasks that any shard can take because each has a copy of the bases. */
import { recordSize, SCALAR_BYTES } from "../input/scalars.ts";
import type { Job, Task } from "../jobs/job.ts";
import { threadsFor } from "../jobs/schedule.ts";
import { sum, viewOf } from "../util/bytes.ts";
import type { Report } from "../util/progress.ts";
import { isRefusal } from "../wasm/surface.ts";
import { countOf, inputOf, type Msm } from "./msm.ts";
import type { Outcome } from "./outcome.ts";

/** About the nanoseconds to decode and split a scalar, and to copy it into wasm. */
const PREPARING_COST = 80;
const OPENING_COST = 10;

export async function runDealt(
  job: Job,
  msm: Msm,
  copy: number,
  outcome: Outcome,
  report: Report,
): Promise<void> {
  const { pool, queue } = job.resources;
  const prepared = job.secret(new Uint8Array(countOf(msm) * SCALAR_BYTES));
  const id = job.newObject();
  try {
    const census = await prepare(job, msm, copy, prepared, outcome);
    if (outcome.isBlamed(msm) || outcome.hasFailedBefore(msm)) return;
    const tuning = { ...msm.tuning, threads: msm.tuning?.threads ?? threadsFor(queue.speeds) };
    const opening = job.submit(
      pool.shards.map(
        (_, index): Task<Float64Array> => ({
          cost: OPENING_COST * countOf(msm),
          shards: [index],
          run: (shard) => shard.run("openMsm", [copy, id, prepared.slice(), msm.offset, census, tuning]),
        }),
      ),
    );
    // Every shard makes the same plan, and takes its tasks in order: it opens the MSM before it works on it.
    const costs = await Promise.race(opening).catch((thrown) => outcome.fail(thrown));
    const tasks = Array.from(
      costs ?? [],
      (cost, position): Task<void> => ({
        cost,
        run: async (shard) =>
          void outcome.add(msm, await shard.run("startMsmTask", [copy, id, position]), false),
      }),
    );
    await Promise.all(
      [...opening, ...job.submit(tasks, report)].map((task) => task.catch((thrown) => outcome.fail(thrown))),
    );
  } finally {
    job.discard(prepared);
    job.free(id);
  }
}

/** Fills `prepared`, a range for each shard's speed, and adds up the censuses of the ranges. */
async function prepare(
  job: Job,
  msm: Msm,
  copy: number,
  prepared: Uint8Array,
  outcome: Outcome,
): Promise<Uint32Array> {
  const { speeds } = job.resources.queue;
  const { scalars } = msm;
  const size = recordSize(scalars);
  const shares = [...speeds].sort((a, b) => b - a);
  const edge = (range: number): number =>
    Math.round((countOf(msm) * sum(shares.slice(0, range))) / sum(shares));
  const census: number[] = [];
  const tasks = shares.map((_, range): Task<void> => {
    const [start, end] = [edge(range), edge(range + 1)];
    return {
      cost: PREPARING_COST * (end - start),
      async run(shard) {
        const input = inputOf(scalars, scalars.bytes.slice(start * size, end * size), shard.index);
        try {
          const result = await shard.run("startPrepareScalars", [
            copy,
            input,
            msm.offset + start,
            msm.tuning,
          ]);
          prepared.set(result.subarray(0, (end - start) * SCALAR_BYTES), start * SCALAR_BYTES);
          const words = viewOf(result.subarray((end - start) * SCALAR_BYTES));
          for (let i = 0; 4 * i < words.byteLength; i++)
            census[i] = (census[i] ?? 0) + words.getUint32(4 * i, true);
          job.discard(result);
        } catch (thrown) {
          if (isRefusal(thrown) && thrown.index !== undefined)
            outcome.blame(msm, start + thrown.index, thrown);
          else outcome.fail(thrown);
        }
      },
    };
  });
  await Promise.all(job.submit(tasks));
  return Uint32Array.from(census);
}
