import { createHash } from "node:crypto";

/** The same 512-bit number for the same labels, in every run. */
export const randomBits = (...labels) =>
  BigInt(`0x${createHash("sha512").update(labels.join("/")).digest("hex")}`);

export const range = (start, end) => Array.from({ length: end - start }, (_, i) => start + i);

export const randomScalars = (group, n, seed = "scalars") =>
  range(0, n).map((i) => randomBits(seed, i) % group.order);

export const pick = (choices, ...labels) => choices[Number(randomBits(...labels) % BigInt(choices.length))];

export function shuffled(items, seed) {
  const keyed = items.map((item, i) => ({ item, key: randomBits(seed, i) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}
