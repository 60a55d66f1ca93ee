/** Modular arithmetic on `bigint`s, for making test keys. */

export function power(base: bigint, exponent: bigint, modulus: bigint): bigint {
  let result = 1n;
  for (const bit of exponent.toString(2)) result = (result * result * (bit === "1" ? base : 1n)) % modulus;
  return result;
}

/** The root of unity of order `length`, a power of two, that comes from `generator`. */
export function rootOfUnity(generator: bigint, length: number, order: bigint): bigint {
  return power(generator, (order - 1n) / BigInt(length), order);
}
