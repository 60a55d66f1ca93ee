/**
 * Between the `"snarkjs"` format and the `"packed"` one, which has x alone, with the sign of y in the top bit
 * of its last byte.
 */
import { pointSizes } from "../../files/moduli.ts";
import type { SnarkjsCurve } from "../../manifest.ts";
import { viewOf } from "../../util/bytes.ts";
import type { QueryName } from "../key-file.ts";
import { unfitToPack } from "./damage.ts";
import { copyWords, isZero } from "./words.ts";

export const SIGN = 0x80;

/** Bytes of an element of the base field, and of a coordinate, which in G2 has two. */
export interface Widths {
  element: number;
  coordinate: number;
}

export function widthsOf(curve: SnarkjsCurve, query: QueryName): Widths {
  const { g1, g2 } = pointSizes(curve);
  return { element: g1 / 2, coordinate: (query === "b2" ? g2 : g1) / 2 };
}

/** `SIGN` if the first element of y that is not zero is odd, in Montgomery form. */
function signOf(view: DataView, y: number, { element, coordinate }: Widths): number {
  const first = coordinate > element && isZero(view, y, element) ? y + element : y;
  return (view.getUint8(first) & 1) * SIGN;
}

/** One coordinate of each `"snarkjs"` record. */
function halves(records: Uint8Array, first: number, width: number): Uint8Array<ArrayBuffer> {
  const half = new Uint8Array(records.length / 2);
  const [from, to] = [viewOf(records), viewOf(half)];
  for (let at = 0; at < half.length; at += width) copyWords(from, 2 * at + first, to, at, width);
  return half;
}

export function packPoints(
  records: Uint8Array,
  places: Uint32Array,
  curve: SnarkjsCurve,
  query: QueryName,
): Uint8Array {
  const widths = widthsOf(curve, query);
  const width = widths.coordinate;
  const packed = halves(records, 0, width);
  const view = viewOf(records);
  for (let at = 0; at < packed.length; at += width) {
    // The first would pass for a sign. The second has order 3, and could pass for infinity.
    if (packed[at + width - 1] & SIGN || isZero(view, 2 * at, width)) {
      throw unfitToPack(
        `point ${places[at / width]} of its section ${query.toUpperCase()} has an impossible x`,
      );
    }
    packed[at + width - 1] |= signOf(view, 2 * at + width, widths);
  }
  return packed;
}

/** What a cache keeps beside the packed points, to spare their square roots. */
export function ysOf(records: Uint8Array, curve: SnarkjsCurve, query: QueryName): Uint8Array<ArrayBuffer> {
  const { coordinate } = widthsOf(curve, query);
  return halves(records, coordinate, coordinate);
}

/**
 * The `"snarkjs"` records, or `undefined` if `ys` cannot be these points'. Once the curve's equation has been
 * checked too, they are the points that the roots would give.
 */
export function withYs(
  packed: Uint8Array,
  ys: Uint8Array,
  curve: SnarkjsCurve,
  query: QueryName,
): Uint8Array<ArrayBuffer> | undefined {
  if (ys.length !== packed.length) return undefined;
  const widths = widthsOf(curve, query);
  const width = widths.coordinate;
  const records = new Uint8Array(2 * packed.length);
  const [xView, yView, view] = [packed, ys, records].map(viewOf);
  for (let at = 0; at < packed.length; at += width) {
    copyWords(xView, at, view, 2 * at, width);
    copyWords(yView, at, view, 2 * at + width, width);
    records[2 * at + width - 1] &= ~SIGN;
    const sign = packed[at + width - 1] & SIGN;
    if (signOf(yView, at, widths) !== sign || isZero(view, 2 * at, 2 * width)) return undefined;
  }
  return records;
}
