import { MsmError } from "../errors.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { inParts } from "../util/parts.ts";
import { type FfBuffer, type FfGroup, withRange } from "./ffjavascript.ts";

/** Keeps a part of the largest points within one of ffjavascript's pages. */
const HELD_PART_POINTS = 2 ** 22;
/** A prover that reads its key in pieces does so to save memory. */
const READ_PART_POINTS = 2 ** 20;

/** An MSM on points in the "snarkjs" format and 32-byte little-endian scalars, which it reduces. */
type Msm = (points: Uint8Array, scalars: Uint8Array) => Promise<Uint8Array>;

export type ReadBases = (offset: number, length: number) => Promise<FfBuffer>;

export interface FfBases {
  byteLength: number;
  partPoints: number;
  lend<T>(start: number, end: number, use: (points: Uint8Array) => Promise<T>): Promise<T>;
}

/** The bases of `multiExpAffine`. */
export function heldBases(buffer: FfBuffer): FfBases {
  return {
    byteLength: buffer.byteLength,
    partPoints: HELD_PART_POINTS,
    lend: (start, end, use) => withRange(buffer, start, end, use),
  };
}

/** The bases of `multiExpAffineChunked`. */
export function readBases(read: ReadBases, byteLength: number): FfBases {
  return {
    byteLength,
    partPoints: READ_PART_POINTS,
    lend: async (start, end, use) => withRange(await read(start, end - start), 0, end - start, use),
  };
}

/**
 * Whether an MSM is one by which snarkjs verifies a ceremony or a key. Those have 32-bit weights, or else span a
 * domain. So do some of the provers', but they have labels of their own.
 */
export function checksCeremony(group: FfGroup, bases: FfBuffer, scalars: FfBuffer, label?: string): boolean {
  const count = bases.byteLength / (2 * group.F.n8);
  const spansDomain = Number.isInteger(Math.log2(count));
  return scalars.byteLength === 4 * count || (spansDomain && (!label || /_transformed$/.test(label)));
}

/** Where a key fills its ceremony, snarkjs's check of it reads past the last power, and weights those bytes with zero. */
export function withoutOverrun(group: FfGroup, bases: FfBuffer, scalars: FfBuffer): [FfBuffer, FfBuffer] {
  const pointSize = 2 * group.F.n8;
  const hasOverrun =
    ArrayBuffer.isView(bases) &&
    ArrayBuffer.isView(scalars) &&
    scalars.length / SCALAR_BYTES === bases.length / pointSize &&
    !scalars.subarray(-SCALAR_BYTES).some(Boolean);
  return hasOverrun ? [bases.subarray(0, -pointSize), scalars.subarray(0, -SCALAR_BYTES)] : [bases, scalars];
}

/** The sum for little-endian scalars of any one width, in as few parts as the engine's memory allows. */
export async function multiExp(
  group: FfGroup,
  bases: FfBases,
  scalars: FfBuffer,
  msm: Msm,
): Promise<Uint8Array> {
  const pointSize = 2 * group.F.n8;
  const count = Math.floor(bases.byteLength / pointSize);
  const width = scalars.byteLength / count;
  if (count > 0 && !Number.isInteger(width)) {
    throw new MsmError(
      "BAD_LENGTH",
      `${scalars.byteLength} bytes of scalars do not divide among ${count} points; check that the witness belongs to the key.`,
    );
  }
  const parts = inParts({ to: count, most: bases.partPoints }, (start, end) =>
    bases.lend(start * pointSize, end * pointSize, (points) =>
      withRange(scalars, start * width, end * width, (range) =>
        width === SCALAR_BYTES ? msm(points, range) : byDigits(group, points, range, width, msm),
      ),
    ),
  );
  let sum = group.zero;
  for await (const part of parts) sum = group.add(sum, part);
  return sum;
}

/** Horner's rule in base 2^256. Reducing wide scalars as `bigint`s would leave copies that nobody can wipe. */
async function byDigits(
  group: FfGroup,
  points: Uint8Array,
  scalars: Uint8Array,
  width: number,
  msm: Msm,
): Promise<Uint8Array> {
  const count = scalars.length / width;
  let sum = group.zero;
  for (let place = Math.ceil(width / SCALAR_BYTES) - 1; place >= 0; place--) {
    const [low, high] = [place * SCALAR_BYTES, Math.min((place + 1) * SCALAR_BYTES, width)];
    const digits = new Uint8Array(count * SCALAR_BYTES);
    for (let i = 0; i < count; i++) {
      digits.set(scalars.subarray(i * width + low, i * width + high), i * SCALAR_BYTES);
    }
    const term = await msm(points, digits).finally(() => digits.fill(0));
    sum = group.add(group.timesScalar(sum, 2n ** 256n), term);
  }
  return sum;
}
