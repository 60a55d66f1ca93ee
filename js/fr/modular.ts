/** The few values of the scalar field that are worked out on this side. */
import { writeInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { viewOf } from "../util/bytes.ts";

export function power(base: bigint, exponent: bigint, modulus: bigint): bigint {
  let result = 1n;
  for (const bit of exponent.toString(2)) result = (result * result * (bit === "1" ? base : 1n)) % modulus;
  return result;
}

/** The root of unity of order `length`, a power of two, that comes from `generator`. */
export function rootOfUnity(generator: bigint, length: number, order: bigint): bigint {
  return power(generator, (order - 1n) / BigInt(length), order);
}

/** The largest power of two for which the field has a root of unity. */
export function longestTransform(order: bigint): number {
  return Number((order - 1n) & (1n - order));
}

export function scalarBytes(value: bigint): Uint8Array {
  const bytes = new Uint8Array(SCALAR_BYTES);
  writeInteger(viewOf(bytes), 0, SCALAR_BYTES, value);
  return bytes;
}

/** Adds `others` to `scalars` as one long number: r has a spare bit, so nothing carries from a scalar to the next. */
export function addUnreduced(scalars: Uint8Array, others: Uint8Array): void {
  const [sums, terms] = [scalars, others].map(
    ({ buffer, byteOffset, length }) => new Uint32Array(buffer, byteOffset, length / 4),
  );
  for (let i = 0, carry = 0; i < sums.length; i++) {
    const sum = sums[i] + terms[i] + carry;
    sums[i] = sum;
    carry = sum > 0xffffffff ? 1 : 0;
  }
}
