/** Loading the points of a key's queries. */
import { appendAll, createBases, NO_TABLE } from "../algebra/bases.ts";
import { badFile, MsmError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import type { KeyHeader, KeySection, PointRun, QueryName } from "../keys/key-file.ts";
import type { Held } from "../msm/msm.ts";
import type { Validation } from "../types.ts";
import { groupOf } from "./budget.ts";

export type Query = Extract<KeySection, { name: QueryName }>;

/** Some or all of a query in wasm, without its points at infinity. */
export interface Stretch {
  name: QueryName;
  bases: Held;
  /** For each base, the place of the scalar that it meets in the witness, or for H in the quotient. */
  places: Uint32Array;
}

/** Loads a query in stretches of at most `most()` points. The job owns them. */
export async function* stretchesOf(
  job: Job,
  header: KeyHeader,
  { name, format, runs }: Query,
  validate: Validation,
  most: () => number | Promise<number>,
): AsyncGenerator<Stretch> {
  const { signal } = job;
  const { pool } = job.resources;
  const [group, iterator] = [groupOf(name), runs[Symbol.asyncIterator]()];
  let run: PointRun | undefined = (await iterator.next()).value;
  for (let left = header.points[name]; run; ) {
    if (left === 0) throw badFile("The key has changed since it was opened");
    const size = run.records.length / run.places.length;
    const places = new Uint32Array(Math.min(await most(), left));
    let length = 0;
    const nextChunk = async (): Promise<Uint8Array> => {
      if (run?.places.length === 0) run = (await iterator.next()).value;
      if (!run) return new Uint8Array();
      const count = Math.min(run.places.length, places.length - length, pool.chunkLength(size));
      const chunk = run.records.subarray(0, count * size);
      places.set(run.places.subarray(0, count), length);
      length += count;
      run = { records: run.records.subarray(chunk.length), places: run.places.subarray(count) };
      return chunk;
    };

    const subject = (index: number): string => `Point ${places[index]} of the key's section ${name}`;
    // Of A and B, a zkey does not say how many points there are.
    const id = await createBases(job, group, NO_TABLE, name === "c" || name === "h" ? places.length : 0);
    try {
      await appendAll(job, { id, format, size, validate, subject }, nextChunk, () => ({ signal }));
      await pool.all(
        "startFinish",
        () => [id, validate],
        { signal },
        (refusals) => pool.firstFault(refusals, subject),
      );
    } catch (error) {
      if (!(error instanceof MsmError) || error.index === undefined) throw error;
      throw new MsmError(error.code, error.message, { index: places[error.index] });
    }
    left -= length;
    // C has no points for the public signals.
    const first = name === "c" ? header.nPublic + 1 : 0;
    yield {
      name,
      bases: { id, group, length, isUsedOnce: true },
      places: places.subarray(0, length).map((place) => first + place),
    };
  }
}
