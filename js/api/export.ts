import type { Encode } from "../algebra/points.ts";
import { CONVERSION_PIECE, decodePoints } from "../input/bigint.ts";
import type { Format, Point } from "../types.ts";
import { inPieces } from "../util/pace.ts";
import { between, type Report } from "../util/progress.ts";
import type { GroupContext } from "./context.ts";

/** Joins `length` points, which `produce` makes a range at a time, into what the caller gets. */
export async function collectPoints(
  group: GroupContext,
  length: number,
  format: Format,
  { signal, report }: { signal: AbortSignal; report: Report },
  produce: Encode,
): Promise<Uint8Array | Point[]> {
  const { size } = group.formatOf(format, "output");
  const result: Uint8Array | Point[] = format === "bigint" ? [] : new Uint8Array(length * size);
  const collect = async (start: number, end: number): Promise<void> => {
    const options = { signal, report: between(report, start, end, length) };
    const records = await produce({ start, count: end - start }, size, options);
    if (!Array.isArray(result)) return result.set(records, start * size);
    const convert = (from: number, to: number): number =>
      result.push(...decodePoints(records.subarray(from * size, to * size), group.description));
    await inPieces(end - start, CONVERSION_PIECE, convert, signal);
  };
  await inPieces(length, Math.min(group.runner.pool.chunkLength(size), 2 ** 16), collect, signal);
  return result;
}
