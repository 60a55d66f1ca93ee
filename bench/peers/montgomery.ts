import { msm } from "montgomery";

const FIELD_BYTES = 48;
const SCALAR_BYTES = 32;
const INFINITY_FLAG = 0x40;
/** The largest size that the package is tuned for. Its fixed memory cannot hold 2^20 points. */
const MAX_PART = 2 ** 18;
const ONE = Uint8Array.of(1);

type Point = [x: Uint8Array, y: Uint8Array, isInfinity: boolean];

function split(bytes: Uint8Array, size: number): Uint8Array[] {
  return Array.from({ length: bytes.length / size }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
}

function msmInParts(scalars: Uint8Array[], bases: Point[]): Point {
  const sums: Point[] = [];
  for (let start = 0; start < bases.length; start += MAX_PART) {
    sums.push(msm(scalars.slice(start, start + MAX_PART), bases.slice(start, start + MAX_PART)).result);
  }
  return sums.length === 1 ? sums[0] : msm(Array(sums.length).fill(ONE), sums).result;
}

/**
 * npm `montgomery` on BLS12-381 G1, used like `loadArkworks`. The points must be finite and distinct, as the package
 * assumes. Importing this module reserves 3 GiB of wasm memory.
 */
export function loadMontgomery(points: Uint8Array): (scalars: Uint8Array) => Uint8Array {
  // Reversing a big-endian x, y gives little-endian y, x.
  const bases = split(points, 2 * FIELD_BYTES).map((record): Point => {
    const reversed = record.toReversed();
    return [reversed.subarray(FIELD_BYTES), reversed.subarray(0, FIELD_BYTES), false];
  });

  return (scalars) => {
    const [x, y, isInfinity] = msmInParts(split(scalars, SCALAR_BYTES), bases);
    const sum = Uint8Array.of(...y, ...x).reverse();
    if (isInfinity) sum[0] = INFINITY_FLAG;
    return sum;
  };
}
