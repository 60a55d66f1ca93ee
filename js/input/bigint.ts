import type { Fp2, Point } from "../types.ts";
import { viewOf } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
import type { GroupDescription } from "../wasm/reports.ts";

/** Values to convert between two looks at the clock. */
export const CONVERSION_PIECE = 1024;

type Field = Pick<GroupDescription, "degree" | "fieldBytes">;

export function writeInteger(view: DataView, at: number, bytes: number, value: bigint): void {
  for (let i = 0, rest = value; i < bytes; i += 8, rest >>= 64n) view.setBigUint64(at + i, rest, true);
}

export function readInteger(view: DataView, at: number, bytes: number): bigint {
  let value = 0n;
  for (let i = bytes - 8; i >= 0; i -= 8) value = (value << 64n) | view.getBigUint64(at + i, true);
  return value;
}

export function encodeIntegers(integers: readonly bigint[], width: number): Uint8Array {
  const view = new DataView(new ArrayBuffer(integers.length * width));
  for (const [i, integer] of integers.entries()) writeInteger(view, i * width, width, integer);
  return new Uint8Array(view.buffer);
}

/** The values of little-endian scalars. */
export async function integersIn(scalars: Uint8Array, signal: AbortSignal): Promise<bigint[]> {
  const [view, integers] = [viewOf(scalars), [] as bigint[]];
  const convert = (start: number, end: number): void => {
    for (let i = start; i < end; i++) integers.push(readInteger(view, 32 * i, 32));
  };
  await inPieces(scalars.length / 32, CONVERSION_PIECE, convert, signal);
  return integers;
}

/** A point's integers in the order of a `"bigint"` record, or `undefined` if it has the wrong shape. */
export function integersOf(point: unknown, degree: number): bigint[] | undefined {
  const { x, y } = (point ?? {}) as { x?: Fp2; y?: Fp2 };
  const integers: unknown[] = degree === 1 ? [x, y] : [x?.c0, x?.c1, y?.c0, y?.c1];
  return integers.every((integer) => typeof integer === "bigint") ? integers : undefined;
}

/** The caller's points as they are now. What has the wrong shape keeps it, and is refused in its turn. */
export function copyPoints(points: unknown): unknown {
  const copy = (value: Fp2 | bigint | undefined): unknown =>
    typeof value === "bigint" ? value : { c0: value?.c0, c1: value?.c1 };
  return Array.isArray(points)
    ? Array.from(points, (each) => ({ x: copy(each?.x), y: copy(each?.y) }))
    : points;
}

/** What cannot be written becomes a record of ones. That is out of range, so it is refused in its turn. */
export function encodePoints(points: readonly unknown[], { degree, fieldBytes }: Field): Uint8Array {
  const size = 2 * degree * fieldBytes;
  const limit = 1n << BigInt(8 * fieldBytes);
  const records = new Uint8Array(points.length * size);
  const view = viewOf(records);
  for (let i = 0; i < points.length; i++) {
    const integers = integersOf(points[i], degree);
    if (integers?.every((integer) => integer >= 0n && integer < limit)) {
      for (const [j, integer] of integers.entries())
        writeInteger(view, i * size + j * fieldBytes, fieldBytes, integer);
    } else {
      records.fill(0xff, i * size, (i + 1) * size);
    }
  }
  return records;
}

export function decodePoints(records: Uint8Array, { degree, fieldBytes }: Field): Point[] {
  const view = viewOf(records);
  const integer = (index: number): bigint => readInteger(view, index * fieldBytes, fieldBytes);
  const pair = (index: number): Fp2 => ({ c0: integer(index), c1: integer(index + 1) });
  return Array.from({ length: records.length / (2 * degree * fieldBytes) }, (_, i) =>
    degree === 1 ? { x: integer(2 * i), y: integer(2 * i + 1) } : { x: pair(4 * i), y: pair(4 * i + 2) },
  );
}

/** A scalar's 32 bytes, little-endian. */
export function scalarBytes(value: bigint): Uint8Array {
  const bytes = new Uint8Array(32);
  writeInteger(viewOf(bytes), 0, bytes.length, value);
  return bytes;
}
