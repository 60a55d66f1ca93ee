/** Keys of any shape, from a seed. The format checks no point, so theirs are random bytes. */
import { createHash } from "node:crypto";
import { GROUP_ORDERS } from "../../js/manifest.ts";
import { split } from "./keys.ts";

export const noise = (seed, bytes) =>
  createHash("shake128", { outputLength: bytes }).update(`${seed}`).digest();

/** Gives a function for integers below its argument. */
export function randomFrom(seed) {
  let state = noise(seed, 4).readUInt32LE();
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** From `[matrix, constraint, wire, value]`, with the value as the integer in the file. */
export function coefficientRecords(rows) {
  const records = Buffer.alloc(44 * rows.length);
  for (const [i, [matrix, constraint, wire, value]] of rows.entries()) {
    for (const [j, word] of [matrix, constraint, wire].entries()) records.writeUInt32LE(word, 44 * i + 4 * j);
    records.set(Buffer.from(value.toString(16).padStart(64, "0"), "hex").reverse(), 44 * i + 12);
  }
  return records;
}

export const valuesFrom = (seed, count) =>
  split(noise(seed, 31 * count), 31).map((bytes) => BigInt(`0x${bytes.toString("hex")}`));

export function queryAt(places, recordBytes, seed) {
  const records = noise(seed, places.length * recordBytes);
  for (let at = 15; at < records.length; at += 16) records[at] &= 0x1f;
  return { places, records };
}

/** Its queries have gaps, and A and B2 have points again and negated. Its values recur, negated and doubled. */
export function madeUpKey(size, { curve = "bn254", seed = 1 } = {}) {
  const random = randomFrom(seed);
  const g1 = curve === "bn254" ? 64 : 96;
  const places = (count, oneIn) => [...Array(count).keys()].filter(() => random(oneIn) > 0);
  const domainSize = 2 ** Math.ceil(Math.log2(size));
  const queries = {
    b2: queryAt(places(size, 2), 2 * g1, `${seed} b2`),
    h: queryAt([...Array(domainSize).keys()], g1, `${seed} h`),
    a: queryAt(places(size, 10), g1, `${seed} a`),
    c: queryAt(places(size - 3, 100), g1, `${seed} c`),
  };
  for (const [name, width] of [
    ["a", g1],
    ["b2", 2 * g1],
  ]) {
    const points = split(queries[name].records, width);
    for (let i = 4; i < points.length; i += 1 + random(9)) {
      points[i].set(points[i - 1 - random(4)]);
      points[i][width / 2] ^= random(2);
    }
  }
  const r = GROUP_ORDERS[curve];
  const values = valuesFrom(seed, 5).flatMap((v) => [v, (2n * v) % r, r - v]);
  const rows = Array.from({ length: size }, (_, i) => [
    i % 2,
    i >> 1,
    random(20) ? i >> (i % 3) : random(size),
    values[i % 15],
  ]);
  return {
    ...{ curve, nVars: size, nPublic: 2, domainSize, zkeySha256: noise(seed, 32), queries },
    ...{
      g1: noise(`${seed} g1`, 4 * g1),
      g2: noise(`${seed} g2`, 6 * g1),
      coefficients: coefficientRecords(rows),
    },
  };
}

/** With repeats, counters and noise, as a witness module has. */
export function madeUpCircuit(words) {
  const counters = Buffer.from(Uint32Array.from({ length: words }, (_, i) => 1000 + i).buffer);
  return Buffer.concat([Buffer.from("\0asm, and again, and again"), noise(0, 100), counters, noise(0, 100)]);
}
