/** A key's queries, as Groth calls its sections of points: loading them, and picking their scalars. */
import { type GroupContext, NO_TABLE } from "../api/context.ts";
import { appendAll, createBases } from "../api/fill.ts";
import { MsmError } from "../errors.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import type { Held, Msm } from "../msm/msm.ts";
import type { Validation } from "../types.ts";
import { release, viewOf } from "../util/bytes.ts";
import type { Report } from "../util/progress.ts";
import type { KeySection } from "./key.ts";

export type QueryName = "ic" | "a" | "b2" | "c" | "h";

export interface Query {
  name: QueryName;
  section: KeySection;
  group: GroupContext;
  validate: Validation;
  /** The scalar that the first point meets. */
  firstScalar: number;
}

/** Some of a query in wasm, without its points at infinity: most signals are absent from A or from B. */
export interface Stretch {
  query: Query;
  bases: Held;
  /** Where in the section each base is from. */
  places: Uint32Array;
  /** The first point of the section that is not in this stretch. */
  end: number;
}

export function isSparse({ name }: Query): boolean {
  return name === "a" || name === "b2";
}

/** Loads the points from `start` on, until the query ends or there are about `most`. The job owns them. */
export async function loadStretch(
  job: Job,
  query: Query,
  start: number,
  most: number,
  report: Report,
): Promise<Stretch> {
  const { name, section, group, validate } = query;
  const { count, recordBytes: size } = section;
  const {
    signal,
    resources: { pool },
  } = job;
  const step = Math.min(pool.chunkLength(size), most);
  const places = new Uint32Array(Math.min(most, count - start));
  let [end, length] = [start, 0];
  const chunks: Uint8Array[] = [];
  const nextChunk = async (): Promise<Uint8Array> => {
    // The last chunk may still be being decoded.
    for (const chunk of chunks.splice(0, chunks.length - 1)) releaseRead(section, chunk);
    while (end < count && length + step <= most) {
      const records = await section.read(end, Math.min(step, count - end), signal);
      const finite = finitePlaces(records, size);
      for (const place of finite) places[length++] = end + place;
      end += records.length / size;
      report(end / count);
      const chunk = finite.length * size === records.length ? records : pick(records, size, finite, 0);
      if (chunk !== records) releaseRead(section, records);
      chunks.push(chunk);
      if (chunk.length > 0) return chunk;
    }
    return new Uint8Array();
  };

  const subject = (index: number): string => `Point ${places[index]} of the key's section ${name}`;
  const id = await createBases(group, job, NO_TABLE, isSparse(query) ? 0 : places.length);
  try {
    await appendAll(job, { id, format: "snarkjs", size, validate, subject }, nextChunk, () => ({ signal }));
    await pool.all(
      "startFinish",
      () => [id, validate],
      { signal },
      (refusals) => pool.firstFault(refusals, subject),
    );
    for (const chunk of chunks) releaseRead(section, chunk);
  } catch (error) {
    if (!(error instanceof MsmError) || error.index === undefined) throw error;
    throw new MsmError(error.code, error.message, { index: places[error.index] });
  }
  return { query, bases: { id, group: group.index, length }, places: places.subarray(0, length), end };
}

export async function countFinite({ section }: Query, step: number, signal: AbortSignal): Promise<number> {
  let finite = 0;
  for (let start = 0; start < section.count; start += step) {
    const records = await section.read(start, Math.min(step, section.count - start), signal);
    finite += finitePlaces(records, section.recordBytes).length;
    releaseRead(section, records);
  }
  return finite;
}

/** Frees records that were read, unless the key is the caller's bytes, of which they may be a view. */
export function releaseRead({ content }: KeySection, records: Uint8Array): void {
  if (!(content instanceof Uint8Array)) release(records.buffer);
}

/** The MSM of a stretch with its own of `scalars`, which are those from `first` on. */
export function msmOver(
  job: Job,
  { query, bases, places }: Stretch,
  scalars: Uint8Array,
  first: number,
): Msm {
  const bytes = job.secret(pick(scalars, SCALAR_BYTES, places, query.firstScalar - first));
  // The quotient's two terms may have been added without a reduction.
  return {
    bases,
    scalars: { bytes, format: "le", reduce: true, isSpare: true },
    offset: 0,
    output: "bigint",
  };
}

function finitePlaces(records: Uint8Array, size: number): number[] {
  const [view, places] = [viewOf(records), [] as number[]];
  for (let start = 0; start < records.length; start += size) {
    let at = start;
    while (at < start + size && view.getInt32(at) === 0) at += 4;
    if (at < start + size) places.push(start / size);
  }
  return places;
}

/** The records at `offset` plus each of `places`, which ascend. */
function pick(records: Uint8Array, size: number, places: ArrayLike<number>, offset: number): Uint8Array {
  const [first, last] = [offset + places[0], offset + places[places.length - 1]];
  if (last - first + 1 === places.length) return records.slice(first * size, (last + 1) * size);
  const picked = new Int32Array((places.length * size) / 4);
  const view = viewOf(records);
  for (let i = 0, word = 0; i < places.length; i++) {
    for (let at = (offset + places[i]) * size, end = at + size; at < end; at += 4)
      picked[word++] = view.getInt32(at, true);
  }
  return new Uint8Array(picked.buffer);
}
