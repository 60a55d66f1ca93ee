import { MsmError } from "../errors.ts";
import { littleEndian } from "../files/container.ts";
import { writeInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { viewOf } from "../util/bytes.ts";
import { type FfBuffer, type FfGroup, rangeOf } from "./ffjavascript.ts";

/** Keeps the largest points' part within one of ffjavascript's pages. */
const MAX_PART_POINTS = 2 ** 22;
const MIN_PART_POINTS = 2 ** 8;

/** An MSM on points in the "snarkjs" format and 32-byte little-endian scalars, which it reduces. */
type Msm = (points: Uint8Array, scalars: Uint8Array) => Promise<Uint8Array>;

/** What ffjavascript's `multiExpAffine` computes, in as few parts as the engine's memory allows. */
export async function multiExp(
  group: FfGroup,
  bases: FfBuffer,
  scalars: FfBuffer,
  { msm, order }: { msm: Msm; order: bigint },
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

  let sum = group.zero;
  let partPoints = Math.min(count, MAX_PART_POINTS);
  for (let start = 0; start < count; ) {
    const end = Math.min(start + partPoints, count);
    try {
      const part = await msm(
        rangeOf(bases, start * pointSize, end * pointSize),
        resized(rangeOf(scalars, start * width, end * width), end - start, order),
      );
      sum = group.add(sum, part);
      start = end;
    } catch (error) {
      if (!(error instanceof MsmError)) throw error;
      if (error.code !== "OUT_OF_MEMORY" || partPoints <= MIN_PART_POINTS) {
        throw countedFrom(start, error);
      }
      partPoints = Math.ceil(partPoints / 2);
    }
  }
  return sum;
}

/** `count` little-endian scalars of any one width, as 32 bytes each. */
function resized(scalars: Uint8Array, count: number, order: bigint): Uint8Array {
  const width = scalars.length / count;
  if (width === SCALAR_BYTES) return scalars;
  const result = new Uint8Array(count * SCALAR_BYTES);
  for (let i = 0; i < count; i++) {
    const scalar = scalars.subarray(i * width, (i + 1) * width);
    if (width < SCALAR_BYTES) result.set(scalar, i * SCALAR_BYTES);
    else writeInteger(viewOf(result), i * SCALAR_BYTES, SCALAR_BYTES, littleEndian(scalar) % order);
  }
  return result;
}

/** The error of a part that starts at `start`, with its index in the whole. */
function countedFrom(start: number, error: MsmError): MsmError {
  if (start === 0 || error.index === undefined) return error;
  const index = start + error.index;
  const message = error.message.replace(String(error.index), String(index));
  return new MsmError(error.code, message, { index });
}
