/** Writes a Groth16 key as snarkjs does, for a setup whose secrets are known. */
import { buildBls12381, buildBn128 } from "ffjavascript";
import { scalarBytes, writeInteger } from "../js/input/bigint.ts";
import { BASE_MODULI, GROUP_ORDERS, type SnarkjsCurve } from "../js/manifest.ts";
import { sum, viewOf } from "../js/util/bytes.ts";

export const COEFFICIENT_BYTES = 44;

/** ffjavascript's group. Its points are bytes, and affine ones are in the `"snarkjs"` format. */
export interface PointGroup {
  g: Uint8Array;
  zero: Uint8Array;
  add(p: Uint8Array, q: Uint8Array): Uint8Array;
  neg(p: Uint8Array): Uint8Array;
  timesScalar(p: Uint8Array, scalar: bigint): Uint8Array;
  toAffine(p: Uint8Array): Uint8Array;
  batchToAffine(points: Uint8Array): Promise<Uint8Array>;
}

export type Groups = Record<"G1" | "G2", PointGroup>;
export type Trapdoor = Record<"tau" | "alpha" | "beta" | "gamma" | "delta", bigint>;

export interface KeyContent {
  curve: SnarkjsCurve;
  nVars: number;
  nPublic: number;
  domainSize: number;
  coefficients: Uint8Array;
  points: Record<"ic" | "a" | "b1" | "b2" | "c" | "h", Uint8Array>;
}

/** Public, so anyone can forge proofs. They are fixed, so that a circuit always gets the same key. */
export const TRAPDOOR: Trapdoor = {
  tau: 7n ** 71n,
  alpha: 11n ** 61n,
  beta: 13n ** 59n,
  gamma: 17n ** 53n,
  delta: 19n ** 47n,
};

/** On this thread, so that nothing is left running. */
export function groupsOf(curve: SnarkjsCurve): Promise<Groups> {
  return (curve === "bn254" ? buildBn128 : buildBls12381)(true) as Promise<never>;
}

export function multiple(group: PointGroup, scalar: bigint): Uint8Array {
  return group.toAffine(group.timesScalar(group.g, scalar));
}

/** A value as a key holds it. */
export function coefficientValue(value: bigint, curve: SnarkjsCurve): Uint8Array {
  return scalarBytes((value << 512n) % GROUP_ORDERS[curve]);
}

export function writeCoefficient(
  records: Uint8Array,
  index: number,
  place: readonly number[],
  value: Uint8Array,
): void {
  const record = records.subarray(index * COEFFICIENT_BYTES);
  record.set(words(...place));
  record.set(value, 12);
}

/** The file, in pieces. */
export function zkeyPieces({ G1, G2 }: Groups, content: KeyContent): Uint8Array[] {
  const { curve, nVars, nPublic, domainSize, coefficients, points } = content;
  const { alpha, beta, gamma, delta } = TRAPDOOR;
  const modulus = new Uint8Array(G1.toAffine(G1.g).length / 2);
  writeInteger(viewOf(modulus), 0, modulus.length, BASE_MODULI[curve]);
  const header = [
    ...[
      words(modulus.length),
      modulus,
      words(32),
      scalarBytes(GROUP_ORDERS[curve]),
      words(nVars, nPublic, domainSize),
    ],
    ...[multiple(G1, alpha), multiple(G1, beta), multiple(G2, beta)],
    ...[multiple(G2, gamma), multiple(G1, delta), multiple(G2, delta)],
  ];
  const hashAndNoContributions = new Uint8Array(68);
  const sections = [
    [words(1)],
    header,
    [points.ic],
    [words(coefficients.length / COEFFICIENT_BYTES), coefficients],
    ...[points.a, points.b1, points.b2, points.c, points.h, hashAndNoContributions].map((body) => [body]),
  ];
  const framed = sections.flatMap((body, i) => [
    words(i + 1, sum(body.map(({ length }) => length)), 0),
    ...body,
  ]);
  return [new TextEncoder().encode("zkey"), words(1, sections.length), ...framed];
}

function words(...values: number[]): Uint8Array {
  return new Uint8Array(Uint32Array.from(values).buffer);
}
