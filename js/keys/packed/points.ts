/**
 * A block of points with their places. Wires that are only ever added or subtracted together have the same
 * point or its negative. gzip finds those in a zkey, so a block holds each x once.
 */
import { viewOf } from "../../util/bytes.ts";
import type { PointRun } from "../key-file.ts";
import type { BlockToWrite, ReadBlock } from "./blocks.ts";
import { SIGN } from "./coordinates.ts";
import { pushNumber } from "./cursor.ts";
import { malformed } from "./damage.ts";
import { Dictionary } from "./dictionary.ts";
import { copyWords, isZero } from "./words.ts";

/** `first` is the place after the last block's last. `mayRepeat` is for packed records only. */
export function encodePoints({ records, places }: PointRun, first: number, mayRepeat: boolean): BlockToWrite {
  const count = places.length;
  const width = records.length / count;
  const dictionary = new Dictionary(mayRepeat ? count : 0, width);
  /** For each x, the last point that had it. */
  const holders: number[] = [];
  const x = new Uint8Array(width);
  const tokens: number[] = [];
  const stored: Uint8Array[] = [];
  for (let i = 0, next = first; i < count; next = places[i++] + 1) {
    const record = records.subarray(i * width, (i + 1) * width);
    x.set(record);
    x[width - 1] &= ~SIGN;
    const number = mayRepeat ? dictionary.find(x) : undefined;
    pushNumber(tokens, 2 * (places[i] - next) + +(number !== undefined));
    if (number === undefined) {
      stored.push(record);
    } else {
      const isNegated = record[width - 1] !== records[(holders[number] + 1) * width - 1];
      pushNumber(tokens, 2 * (i - 1 - holders[number]) + +isNegated);
    }
    if (mayRepeat) holders[number ?? dictionary.add(x)] = i;
  }
  return { count, tokens: Uint8Array.from(tokens), stored };
}

/** The places must lie from `first` up to `end`. */
export function decodePoints(
  { count, tokens, stored }: ReadBlock,
  [first, end]: [number, number],
  width: number,
  mayRepeat: boolean,
): PointRun {
  const places = new Uint32Array(count);
  const repeats = new Map<number, number>();
  for (let i = 0, next = first; i < count; i++) {
    const token = tokens.number();
    next += Math.floor(token / 2);
    if (next >= end || (token & 1 && !mayRepeat)) throw malformed();
    places[i] = next++;
    if (token & 1) repeats.set(i, tokens.number());
  }
  const distinct = stored.take((count - repeats.size) * width);
  const records = repeats.size > 0 ? withRepeats(viewOf(distinct), repeats, width) : distinct;
  const view = viewOf(records);
  for (let at = 0; at < records.length; at += width) if (isZero(view, at, width)) throw malformed();
  return { records, places };
}

function withRepeats(distinct: DataView, repeats: Map<number, number>, width: number): Uint8Array {
  const records = new Uint8Array(distinct.byteLength + repeats.size * width);
  const view = viewOf(records);
  for (let at = 0, from = 0; at < records.length; at += width) {
    const token = repeats.get(at / width);
    if (token === undefined) {
      copyWords(distinct, from, view, at, width);
      from += width;
    } else {
      const earlier = at - (1 + Math.floor(token / 2)) * width;
      if (earlier < 0) throw malformed();
      copyWords(view, earlier, view, at, width);
      records[at + width - 1] ^= (token & 1) * SIGN;
    }
  }
  return records;
}
