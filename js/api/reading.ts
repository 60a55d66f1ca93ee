/** How a job reads its files. */
import type { Job } from "../jobs/job.ts";
import type { ReadingOptions } from "../source/reading.ts";
import { Digest } from "./digest.ts";
import type { AnyOptions } from "./options.ts";

export function readingFor(job: Job, options: AnyOptions): Omit<ReadingOptions, "nameOf"> {
  const { integrity, cache, stallMs, retries } = options;
  const { signal } = job;
  return {
    integrity,
    cache,
    stallMs,
    retries,
    signal,
    onProgress: (_, detail) => job.describe(detail),
    newHash: () => new Digest(job.resources.pool, true, signal),
    awaitInput: (input) => job.awaitInput(input),
  };
}

/** `consume` names to `own` the bases that it makes. They are freed if it has to start again. */
export function restartable<File, T>(
  job: Job,
  consume: (file: File, own: (id: number) => number) => Promise<T>,
): (file: File) => Promise<T> {
  const { neededBytes } = job;
  const ids: number[] = [];
  return (file) => {
    for (const id of ids.splice(0)) job.free(id);
    job.neededBytes = neededBytes;
    return consume(file, (id) => {
      ids.push(id);
      return id;
    });
  };
}
