// The little that we rely on in ffjavascript, the arithmetic library under snarkjs.

/** ffjavascript's `BigBuffer`: bytes in pages of 1 GiB. `slice` copies. */
export interface PagedBuffer {
  byteLength: number;
  buffers?: Uint8Array[];
  slice(start: number, end: number): Uint8Array;
}

export type FfBuffer = Uint8Array | PagedBuffer;

/** Affine Montgomery bases and little-endian scalars of any one width, to a Jacobian point. */
export type MultiExp = (bases: FfBuffer, scalars: FfBuffer) => Promise<Uint8Array>;

export interface FfGroup {
  /** The field of coordinates: prime, with a modulus `p`, or an extension of the prime field `F`. */
  F: { n8: number; p?: bigint; F?: { p: bigint } };
  zero: Uint8Array;
  add(a: Uint8Array, b: Uint8Array): Uint8Array;
  multiExpAffine: MultiExp;
}

export interface FfCurve {
  G1: FfGroup;
  G2: FfGroup;
}

/** A range of at most 1 GiB, copied only where it is not within the first page. */
export function rangeOf(buffer: FfBuffer, start: number, end: number): Uint8Array {
  const page = ArrayBuffer.isView(buffer) ? buffer : buffer.buffers?.[0];
  return page && end <= page.length ? page.subarray(start, end) : buffer.slice(start, end);
}
