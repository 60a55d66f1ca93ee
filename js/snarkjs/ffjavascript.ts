// The little that we rely on in ffjavascript, the arithmetic library under snarkjs.

/** ffjavascript's `BigBuffer`: bytes in pages of 1 GiB. `slice` copies. */
export interface PagedBuffer {
  byteLength: number;
  buffers?: Uint8Array[];
  slice(start: number, end: number): Uint8Array;
}

export type FfBuffer = Uint8Array | PagedBuffer;

/** The longest slice of a paged buffer that is a `Uint8Array`. */
export const PAGE_BYTES = 2 ** 30;

/** Anything but `"jacobian"` is affine. */
export type PointType = string | undefined;

/** Points are Montgomery coordinates: affine as bases, and Jacobian as results. */
export interface FfGroup {
  /** The curve's threads, which its groups and its scalar field share. */
  tm: object;
  /** The field of coordinates: prime, with a modulus `p`, or an extension of the prime field `F`. */
  F: { n8: number; p?: bigint; F?: { p: bigint } };
  zero: Uint8Array;
  add(a: Uint8Array, b: Uint8Array): Uint8Array;
  timesScalar(point: Uint8Array, scalar: bigint): Uint8Array;
  batchToAffine(points: Uint8Array): Promise<Uint8Array>;
  batchToJacobian(points: Uint8Array): Promise<Uint8Array>;
}

/** The scalar field. Its elements are in Montgomery form. */
export interface FfField {
  tm: object;
  p: bigint;
  /** `w[k]` has order 2^k. */
  w: Uint8Array[];
  /** An element as it is, or else the element for a number. */
  e(value: unknown): Uint8Array;
  toObject(element: Uint8Array): bigint;
}

export interface FfCurve {
  G1: FfGroup;
  G2: FfGroup;
  Fr: FfField;
}

export function isGroup(owner: FfGroup | FfField): owner is FfGroup {
  return "F" in owner;
}

/** Lends a range of at most a page. It is a view where it can be, and else a copy that is wiped afterwards. */
export async function withRange<T>(
  buffer: FfBuffer,
  start: number,
  end: number,
  use: (range: Uint8Array) => Promise<T>,
): Promise<T> {
  const page = ArrayBuffer.isView(buffer) ? buffer : buffer.buffers?.[0];
  if (page && end <= page.length) return use(page.subarray(start, end));
  const copy = buffer.slice(start, end);
  return use(copy).finally(() => copy.fill(0));
}
