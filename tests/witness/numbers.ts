/** Seeded numbers for the comparisons with circom. */
import { createHash } from "node:crypto";

export function seeded(seed) {
  let [pool, count] = ["", 0];
  const bits = (wanted) => {
    const digits = Math.ceil(wanted / 4);
    while (pool.length < digits) pool += createHash("sha512").update(`${seed} ${count++}`).digest("hex");
    const value = BigInt(`0x0${pool.slice(0, digits)}`);
    pool = pool.slice(digits);
    return BigInt.asUintN(wanted, value);
  };
  const below = (bound) => Number(bits(24)) % bound;
  return { bits, below, pick: (items) => items[below(items.length)] };
}

/** Where a value changes its form, a word ends, a shift runs out or the sign turns, and the neighbours. */
export function edgesOf(prime) {
  const bits = BigInt(prime.toString(2).length);
  const powers = [31n, 32n, 63n, 64n, 126n, 127n, 128n, 222n, 253n, bits - 1n].map((power) => 1n << power);
  const centres = [0n, 2n, 31n, 63n, bits, prime / 2n, -31n, -bits, -(2n ** 31n), -(2n ** 64n), ...powers];
  return [...new Set(centres.flatMap((n) => [n - 1n, n, n + 1n]).map((n) => (n + prime) % prime))];
}

/** Of any length and sign, often with long runs of equal bits, which is where carries and estimates go wrong. */
export function anyNumber({ bits, below, pick }, prime) {
  const length = pick([below(10), below(34), below(130), below(257), 256]);
  const runs = () => Array.from({ length: 1 + below(6) }, () => (1n << BigInt(below(length + 1))) - 1n);
  const value = below(2) ? bits(length) : runs().reduce((a, b) => a ^ b);
  return (below(4) ? value : prime - (value % prime)) % prime;
}
