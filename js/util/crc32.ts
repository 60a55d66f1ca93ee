import { viewOf } from "./bytes.ts";

const POLYNOMIAL = 0xedb88320;
let tables: Int32Array | undefined;

/** Entry 256 k + b is the remainder of the byte b and k zero bytes. */
function makeTables(): Int32Array {
  const made = new Int32Array(8 * 256);
  for (let i = 0; i < made.length; i++) {
    let crc = i < 256 ? i : made[i - 256];
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? POLYNOMIAL : 0);
    made[i] = crc;
  }
  return made;
}

/** The CRC-32 of zlib, eight bytes at a time. `before` is that of the bytes which these continue. */
export function crc32(bytes: Uint8Array, before = 0): number {
  tables ??= makeTables();
  const table = tables;
  const view = viewOf(bytes);
  let crc = ~before;
  let at = 0;
  for (; at + 8 <= bytes.length; at += 8) {
    const low = crc ^ view.getInt32(at, true);
    const high = view.getInt32(at + 4, true);
    crc = remainder(table, low, 4 * 256) ^ remainder(table, high, 0);
  }
  for (; at < bytes.length; at++) crc = (crc >>> 8) ^ table[(crc ^ bytes[at]) & 255];
  return ~crc >>> 0;
}

function remainder(table: Int32Array, word: number, first: number): number {
  return (
    table[first + 768 + (word & 255)] ^
    table[first + 512 + ((word >>> 8) & 255)] ^
    table[first + 256 + ((word >>> 16) & 255)] ^
    table[first + (word >>> 24)]
  );
}
