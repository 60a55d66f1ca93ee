// Points in another format, a batch at a time, so that a file of any size converts in little memory.

import { MsmError } from "../errors.ts";
import { COUNT_BYTES, countAgrees } from "../input/count.ts";
import { bytesOf, type Section, sizeOf, sliceOf } from "../source/file.ts";
import type { Format, Group, Point } from "../types.ts";
import { sum } from "../util/bytes.ts";
import { inParts } from "../util/parts.ts";
import { formatOf } from "./engine.ts";
import { inFile } from "./failure.ts";
import type { PointFlags } from "./flags.ts";
import { blamed, type PointFile, type PointFiles, readPoints } from "./points.ts";
import { progressBar } from "./progress.ts";

const BATCH_POINTS = 2 ** 16;

export type Batch = Uint8Array | Point[];

export interface Conversion {
  count: number;
  batches: AsyncIterable<Batch>;
}

/** The points of one file, without any count in front. */
interface Records {
  count: number;
  slice(start: number, end: number): Section | Point[];
}

export async function convertPoints(
  files: PointFiles,
  group: Group,
  output: Format,
  flags: PointFlags & { count?: number },
): Promise<Conversion> {
  const { format } = files;
  const read = await readPoints(files, group, flags);
  const lists: Records[] = [];
  for (const file of read) lists.push(await inFile(file.name, () => recordsOf(file, group, format, flags)));
  const available = sum(lists.map((list) => list.count));
  const { count = available, validate } = flags;
  if (count > available) {
    throw new MsmError("BAD_LENGTH", `--count is ${count}, and there are only ${available} points`);
  }
  const options = { format, output, validate, countPrefix: flags.countPrefix ? false : flags.countPrefix };

  async function* batches(): AsyncGenerator<Batch> {
    const onProgress = progressBar("Converting");
    let first = 0;
    for (const list of lists) {
      const range = { from: first, to: Math.min(first + list.count, count), most: BATCH_POINTS };
      const parts = inParts(range, (start, end) => {
        onProgress?.(start / count);
        return group.convert(list.slice(start - first, end - first), options);
      });
      try {
        yield* parts;
      } catch (error) {
        throw blamed(read, error);
      }
      first += list.count;
    }
  }
  return { count, batches: batches() };
}

async function recordsOf(
  { points }: PointFile,
  group: Group,
  format: Format,
  { countPrefix }: PointFlags,
): Promise<Records> {
  if (Array.isArray(points)) return { count: points.length, slice: (start, end) => points.slice(start, end) };
  const { size, countPrefix: kind } = formatOf(group, format);
  const head = await bytesOf(sliceOf(points, 0, COUNT_BYTES.u64le));
  const hasCount = kind !== null && countPrefix !== false && countAgrees(head, kind, sizeOf(points), size);
  const skipped = hasCount ? COUNT_BYTES[kind] : 0;
  const count = (sizeOf(points) - skipped) / size;
  // The engine refuses such a file before it reads it, and knows best what else it may be.
  if (!Number.isInteger(count) || (countPrefix && !hasCount)) {
    await group.convert(points, { format, countPrefix });
  }
  return { count, slice: (start, end) => sliceOf(points, skipped + start * size, skipped + end * size) };
}
