import { viewOf } from "../util/bytes.ts";

/** The counts that arkworks and gnark write in front of a vector. */
export const COUNT_BYTES = { u64le: 8, u32be: 4 };
export type CountKind = keyof typeof COUNT_BYTES;

/** `undefined` if `head` is too short to hold one. */
export function readCount(head: Uint8Array, kind: CountKind): number | undefined {
  if (head.length < COUNT_BYTES[kind]) return undefined;
  return kind === "u64le" ? Number(viewOf(head).getBigUint64(0, true)) : viewOf(head).getUint32(0);
}

/** Whether `total` bytes that begin with `head` are a count and just that many records. */
export function countAgrees(head: Uint8Array, kind: CountKind, total: number, recordSize: number): boolean {
  return readCount(head, kind) === (total - COUNT_BYTES[kind]) / recordSize;
}
