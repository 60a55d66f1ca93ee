// Proofs, public signals and verification keys as snarkjs writes them. All three come from strangers:
// a value is taken only where it has one meaning, and is never reduced.

import { type ErrorCode, MsmError } from "../errors.ts";
import { snarkjsCurveNamed } from "../files/curve-names.ts";
import { BASE_MODULI, GROUP_ORDERS, SNARKJS_CURVES, type SnarkjsCurve } from "../manifest.ts";

/** x, y in G1; x.c0, x.c1, y.c0, y.c1 in G2. All zero is infinity. */
export type Coordinates = bigint[];

export interface ProofCoordinates {
  a: Coordinates;
  b: Coordinates;
  c: Coordinates;
}

export interface KeyCoordinates {
  curve: SnarkjsCurve;
  alpha1: Coordinates;
  beta2: Coordinates;
  gamma2: Coordinates;
  delta2: Coordinates;
  ic: Coordinates[];
}

/** Bounded, because `BigInt` is slow on very long text. */
const NUMERAL = /^(?:\d{1,256}|0x[\da-f]{1,256})$/i;

/** `BAD_INPUT` unless each signal is an exact integer from 0 to r - 1. */
export function parsePublicSignals(json: unknown, curve: SnarkjsCurve): bigint[] {
  const reader = new Reader("BAD_INPUT", "The public signals are malformed");
  return reader
    .list(json, "the value")
    .map((signal, i) => reader.integer(signal, `signal ${i}`, GROUP_ORDERS[curve], "r"));
}

/** `BAD_INPUT` unless it is a Groth16 proof on this curve, in affine points. The engine checks their groups. */
export function parseProof(json: unknown, curve: SnarkjsCurve): ProofCoordinates {
  const reader = new Reader("BAD_INPUT", "The proof is malformed");
  const proof = reader.groth16Object(json);
  if (proof.curve !== undefined && snarkjsCurveNamed(proof.curve) !== curve) {
    reader.refuse(`its curve is not ${curve}`);
  }
  const point = (name: string, degree: 1 | 2) => reader.finitePoint(proof[name], name, degree, curve);
  return { a: point("pi_a", 1), b: point("pi_b", 2), c: point("pi_c", 1) };
}

/** `BAD_FILE` unless it is a Groth16 verification key. */
export function parseVerificationKey(json: unknown): KeyCoordinates {
  const reader = new Reader("BAD_FILE", "The verification key is malformed");
  const key = reader.groth16Object(json);
  const list = reader.list(key.IC, "IC");
  const curve =
    snarkjsCurveNamed(key.curve) ?? reader.refuse(`its curve is none of ${SNARKJS_CURVES.join(", ")}`);
  if (list.length === 0) reader.refuse("IC is empty");
  if (key.nPublic !== undefined && exactInteger(key.nPublic) !== BigInt(list.length - 1)) {
    reader.refuse(`IC has ${list.length} points, which is not nPublic + 1`);
  }
  const point = (name: string, degree: 1 | 2) => reader.finitePoint(key[name], name, degree, curve);
  return {
    curve,
    alpha1: point("vk_alpha_1", 1),
    beta2: point("vk_beta_2", 2),
    gamma2: point("vk_gamma_2", 2),
    delta2: point("vk_delta_2", 2),
    ic: list.map((each, i) => reader.point(each, `IC[${i}]`, 1, curve)),
  };
}

function exactInteger(value: unknown): bigint | undefined {
  const isExact =
    typeof value === "bigint" ||
    Number.isSafeInteger(value) ||
    (typeof value === "string" && NUMERAL.test(value));
  return isExact ? BigInt(value as string) : undefined;
}

/** Reads the parts of one document. Its errors name the part, and quote nothing. */
class Reader {
  readonly #code: ErrorCode;
  readonly #verdict: string;

  constructor(code: ErrorCode, verdict: string) {
    this.#code = code;
    this.#verdict = verdict;
  }

  refuse(problem: string): never {
    throw new MsmError(this.#code, `${this.#verdict}: ${problem}.`);
  }

  /** Other provers leave `protocol` out. */
  groth16Object(value: unknown): Record<string, unknown> {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      this.refuse("it is not an object, as JSON.parse gives one");
    }
    const { protocol = "groth16" } = value as Record<string, unknown>;
    if (protocol !== "groth16") this.refuse("its protocol is not groth16");
    return value as Record<string, unknown>;
  }

  list(value: unknown, name: string, ...lengths: number[]): unknown[] {
    if (!Array.isArray(value)) this.refuse(`${name} is ${value === undefined ? "missing" : "not a list"}`);
    if (lengths.length > 0 && !lengths.includes(value.length)) {
      this.refuse(`${name} has ${value.length} items, not ${lengths.join(" or ")}`);
    }
    // Holes become `undefined`; `map` would skip them.
    return Array.from(value);
  }

  integer(value: unknown, name: string, modulus: bigint, modulusName: string): bigint {
    const integer = exactInteger(value);
    if (integer !== undefined && integer >= 0n && integer < modulus) return integer;
    this.refuse(`${name} is not an exact integer from 0 to ${modulusName} - 1`);
  }

  /** [x, y], [x, y, 1], or [0, 1, 0] for infinity. In G2 each of these is a pair. */
  point(value: unknown, name: string, degree: 1 | 2, curve: SnarkjsCurve): Coordinates {
    const element = (item: unknown, i: number) =>
      (degree === 1 ? [item] : this.list(item, `${name}[${i}]`, 2)).map((half) =>
        this.integer(half, `${name}[${i}]`, BASE_MODULI[curve], "p"),
      );
    const [x, y, z = [1n]] = this.list(value, name, 2, 3).map(element);
    const equals = ([low, high = 0n]: bigint[], small: bigint) => low === small && high === 0n;
    if (equals(z, 1n)) return [...x, ...y];
    if (equals(x, 0n) && equals(y, 1n) && equals(z, 0n)) return [...x, ...z];
    this.refuse(`${name} is not affine`);
  }

  finitePoint(value: unknown, name: string, degree: 1 | 2, curve: SnarkjsCurve): Coordinates {
    const point = this.point(value, name, degree, curve);
    return point.some((each) => each !== 0n) ? point : this.refuse(`${name} is the point at infinity`);
  }
}
