import { msm, Scalar } from "montgomery";

const FIELD_BYTES = 48;
const SCALAR_BYTES = 32;
const INFINITY_FLAG = 0x40;
const PAGE_BYTES = 65536;

function split(bytes: Uint8Array, size: number): Uint8Array[] {
  return Array.from({ length: bytes.length / size }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
}

/** The package's scalar memory is fixed at less than 2^20 scalars need, and it never grows it. */
function makeRoomForScalars(count: number): void {
  const missing = 4 * Scalar.scalarSize * count + PAGE_BYTES - Scalar.memoryScalar.buffer.byteLength;
  if (missing > 0) Scalar.memoryScalar.grow(Math.ceil(missing / PAGE_BYTES));
}

/**
 * npm `montgomery` on BLS12-381 G1, used like `loadArkworks`. The points must be finite and distinct, as the package
 * assumes. Importing this module reserves 3 GiB of wasm memory.
 */
export function loadMontgomery(points: Uint8Array): (scalars: Uint8Array) => Uint8Array {
  // Reversing a big-endian x, y gives little-endian y, x.
  const bases = split(points, 2 * FIELD_BYTES).map((record): [Uint8Array, Uint8Array, boolean] => {
    const reversed = record.toReversed();
    return [reversed.subarray(FIELD_BYTES), reversed.subarray(0, FIELD_BYTES), false];
  });
  makeRoomForScalars(bases.length);

  return (scalars) => {
    const [x, y, isInfinity] = msm(split(scalars, SCALAR_BYTES), bases).result;
    const sum = Uint8Array.of(...y, ...x).reverse();
    if (isInfinity) sum[0] = INFINITY_FLAG;
    return sum;
  };
}
