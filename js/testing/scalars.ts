import { writeInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { type Bytes, viewOf } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";

/**
 * - `"witness"`: 45% zeros, 45% ones, and the rest uniform.
 * - `"bits"`: 0 or 1.
 * - `"equal"`, `"few"`: one uniform value, or one of eight.
 * - `"small"`: below 2^32. `"negative"`: r minus 1 to 2^32.
 */
export const DISTRIBUTIONS = ["uniform", "witness", "bits", "equal", "few", "small", "negative"] as const;
export type Distribution = (typeof DISTRIBUTIONS)[number];

const WORDS = SCALAR_BYTES / 4;

/** Chris Doty-Humphrey's sfc32. */
function randomWords(seed: number): () => number {
  let [a, b, c, counter] = [0, seed | 0, (seed / 2 ** 32) | 0, 1];
  const next = (): number => {
    const word = (a + b + counter++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    return word >>> 0;
  };
  for (let round = 0; round < 12; round++) next();
  return next;
}

export async function makeScalars(
  order: bigint,
  n: number,
  seed: number,
  distribution: Distribution,
): Promise<Bytes> {
  const bytes = new Uint8Array(n * SCALAR_BYTES);
  const view = viewOf(bytes);
  const random = randomWords(seed);
  // Staying below r's top word misses less than 2^-28 of the range.
  const topWord = Number(order >> 224n);
  const uniform = (into: DataView, at: number): void => {
    for (let word = 0; word < WORDS - 1; word++) into.setUint32(at + 4 * word, random(), true);
    into.setUint32(at + 4 * (WORDS - 1), Math.floor((random() / 2 ** 32) * topWord), true);
  };
  const palette = Array.from({ length: 8 }, () => new Uint8Array(SCALAR_BYTES));
  for (const value of palette) uniform(viewOf(value), 0);

  const writers: Record<Distribution, (at: number) => void> = {
    uniform: (at) => uniform(view, at),
    witness: (at) => (random() % 10 === 0 ? uniform(view, at) : view.setUint8(at, random() & 1)),
    bits: (at) => view.setUint8(at, random() & 1),
    equal: (at) => bytes.set(palette[0], at),
    few: (at) => bytes.set(palette[random() % palette.length], at),
    small: (at) => view.setUint32(at, random(), true),
    negative: (at) => writeInteger(view, at, SCALAR_BYTES, order - 1n - BigInt(random())),
  };
  const write = writers[distribution];
  await inPieces(n, 4096, (start, end) => {
    for (let i = start; i < end; i++) write(i * SCALAR_BYTES);
  });
  return bytes;
}
