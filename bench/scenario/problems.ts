import type { ByteFormat, Curve, GroupName } from "msm-wasm";
import { describeGroup, expectedSum, generatePoints, generateScalars } from "msm-wasm/testing";
import { CURVE_GROUPS, CURVE_TITLES, CURVES } from "../../js/manifest.ts";
import { engineFor, groupOf } from "./engines.ts";
import { memoize } from "./memoize.ts";

export interface GroupId {
  curve: Curve;
  group: GroupName;
}

export const BLS12_377_G1: GroupId = { curve: "bls12-377", group: "g1" };
export const BLS12_377_G2: GroupId = { curve: "bls12-377", group: "g2" };
export const BLS12_381_G1: GroupId = { curve: "bls12-381", group: "g1" };
export const BLS12_381_G2: GroupId = { curve: "bls12-381", group: "g2" };
export const BN254_G1: GroupId = { curve: "bn254", group: "g1" };
export const BN254_G2: GroupId = { curve: "bn254", group: "g2" };
export const PALLAS: GroupId = { curve: "pallas", group: "g1" };

export const ALL_GROUPS: GroupId[] = CURVES.flatMap((curve) =>
  CURVE_GROUPS[curve].map((group) => ({ curve, group })),
);

export const DISTRIBUTIONS = ["uniform", "witness", "bits", "small", "negative", "equal", "few"] as const;
export type Distribution = (typeof DISTRIBUTIONS)[number];

export interface Problem extends GroupId {
  size: number;
  distribution?: Distribution;
  /** Every base is the same point. */
  oneBase?: boolean;
}

/** A problem in bytes. The scalars are little-endian, and `expected` is in the points' format. */
export interface Instance {
  points: Uint8Array;
  scalars: Uint8Array;
  expected: Uint8Array;
}

export const SCALAR_BYTES = 32;

function groupLabel({ curve, group }: GroupId): string {
  return CURVE_GROUPS[curve].length > 1
    ? `${CURVE_TITLES[curve]} ${group.toUpperCase()}`
    : CURVE_TITLES[curve];
}

export function labels(problem: Problem): { Group: string; Points: string } {
  return { Group: groupLabel(problem), Points: `2^${problem.size}` };
}

export function problems<T extends GroupId>(groups: T[], sizes: number[]): (T & { size: number })[] {
  return groups.flatMap((group) => sizes.map((size) => ({ ...group, size })));
}

/** The same points and scalars in every format. Their discrete logarithms are known, and give the answer. */
export async function instanceOf(
  { curve, group: name, size, distribution, oneBase }: Problem,
  format: ByteFormat,
): Promise<Instance> {
  const group = groupOf(await engineFor(curve, {}), name);
  const n = 2 ** size;
  const scalars = await generateScalars(group, { n, distribution });
  const points = await pointsOf(curve, name, oneBase ? 1 : n, format);
  const multipliers = oneBase ? total(scalars, describeGroup(group).order) : scalars;
  const expected = await expectedSum(group, { scalars: multipliers, output: format });
  return { points: oneBase ? repeated(points, n) : points, scalars, expected };
}

const pointsOf = memoize(async (curve: Curve, name: GroupName, n: number, format: ByteFormat) =>
  generatePoints(groupOf(await engineFor(curve, {}), name), { n, format }),
);

function repeated(record: Uint8Array, count: number): Uint8Array {
  const records = new Uint8Array(record.length * count);
  for (let i = 0; i < count; i++) records.set(record, i * record.length);
  return records;
}

function total(scalars: Uint8Array, order: bigint): Uint8Array {
  const sum = scalars.reduce((sum, byte, i) => sum + (BigInt(byte) << BigInt(8 * (i % SCALAR_BYTES))), 0n);
  return Uint8Array.from({ length: SCALAR_BYTES }, (_, i) =>
    Number(((sum % order) >> BigInt(8 * i)) & 0xffn),
  );
}
