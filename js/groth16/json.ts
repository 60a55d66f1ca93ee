// Proofs, public signals and verification keys as snarkjs writes them. All three come from strangers:
// a value is taken only where it has one meaning, and is never reduced.

import { type ErrorCode, MsmError } from "../errors.ts";
import { snarkjsCurveNamed } from "../files/curve-names.ts";
import { encodeIntegers, readInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { BASE_MODULI, GROUP_ORDERS, SNARKJS_CURVES, SNARKJS_NAMES, type SnarkjsCurve } from "../manifest.ts";
import { viewOf } from "../util/bytes.ts";
import type { G1Json, G2Json, Proof, VerificationKey } from "./types.ts";
import { type ClaimRecords, fieldBytes, type KeyRecords } from "./verifying-key.ts";

/** x, y in G1; x.c0, x.c1, y.c0, y.c1 in G2. All zero is infinity. */
export type Coordinates = bigint[];

export interface ProofCoordinates {
  a: Coordinates;
  b: Coordinates;
  c: Coordinates;
}

export interface ParsedKey extends KeyRecords {
  curve: SnarkjsCurve;
  nPublic: number;
}

/** What `protocol` says of Groth16, in snarkjs, in its first versions, and in tools that leave it blank. */
const PROTOCOLS: unknown[] = ["groth16", "groth", "", null, undefined];

/** Bounded, because `BigInt` is slow on very long text. */
const NUMERAL = /^(?:\d{1,256}|0x[\da-f]{1,256})$/i;

/** `BAD_INPUT` unless each signal is an exact integer from 0 to r - 1, and there are `count` of them. */
export function parsePublicSignals(json: unknown, curve: SnarkjsCurve, count?: number): bigint[] {
  const reader = new Reader("BAD_INPUT", "The public signals are malformed");
  if (Array.isArray(json) && count !== undefined && json.length !== count) {
    throw new MsmError("BAD_INPUT", `There are ${json.length} public signals, and the key is for ${count}.`);
  }
  return reader
    .list(json, "the value")
    .map((signal, i) => reader.integer(signal, `signal ${i}`, GROUP_ORDERS[curve], "r"));
}

/** `BAD_INPUT` unless it is a Groth16 proof on this curve, in affine points. The engine checks their groups. */
export function parseProof(json: unknown, curve: SnarkjsCurve): ProofCoordinates {
  const reader = new Reader("BAD_INPUT", "The proof is malformed");
  const proof = reader.groth16Object(json);
  if (proof.curve && snarkjsCurveNamed(proof.curve) !== curve) {
    reader.refuse(`its curve is not ${curve}`);
  }
  const point = (name: string, degree: 1 | 2) => reader.finitePoint(proof[name], name, degree, curve);
  return { a: point("pi_a", 1), b: point("pi_b", 2), c: point("pi_c", 1) };
}

/** `BAD_FILE` unless it is a Groth16 verification key. */
export function parseVerificationKey(json: unknown): ParsedKey {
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
  const g1 = [point("vk_alpha_1", 1), ...list.map((each, i) => reader.point(each, `IC[${i}]`, 1, curve))];
  const g2 = ["vk_beta_2", "vk_gamma_2", "vk_delta_2"].map((name) => point(name, 2));
  return { curve, nPublic: list.length - 1, g1: recordsOf(g1, curve), g2: recordsOf(g2, curve) };
}

/** `BAD_INPUT` unless it has a proof, and as many public signals as the key takes. */
export function parseClaim({ curve, nPublic }: ParsedKey, claim: unknown): ClaimRecords {
  const { proof, publicSignals } = Object(claim);
  const signals = encodeIntegers(parsePublicSignals(publicSignals, curve, nPublic), SCALAR_BYTES);
  const { a, b, c } = parseProof(proof, curve);
  return { proof: recordsOf([a, b, c], curve), signals };
}

export function proofJson(records: Uint8Array, curve: SnarkjsCurve): Proof {
  const all = coordinatesIn(records, curve);
  const [pi_a, pi_b, pi_c] = [g1Json(all.splice(0, 2)), g2Json(all.splice(0, 4)), g1Json(all)];
  return { pi_a, pi_b, pi_c, protocol: "groth16", curve: SNARKJS_NAMES[curve] };
}

export function verificationKeyJson(key: KeyRecords, curve: SnarkjsCurve): VerificationKey {
  const [g1, g2] = [coordinatesIn(key.g1, curve), coordinatesIn(key.g2, curve)];
  const [alpha, ...IC] = Array.from({ length: g1.length / 2 }, (_, i) => g1Json(g1.slice(2 * i, 2 * i + 2)));
  const [vk_beta_2, vk_gamma_2, vk_delta_2] = [0, 4, 8].map((at) => g2Json(g2.slice(at, at + 4)));
  const labels = { protocol: "groth16", curve: SNARKJS_NAMES[curve], nPublic: IC.length - 1 } as const;
  return { ...labels, vk_alpha_1: alpha, vk_beta_2, vk_gamma_2, vk_delta_2, IC };
}

function recordsOf(points: readonly Coordinates[], curve: SnarkjsCurve): Uint8Array {
  return encodeIntegers(points.flat(), fieldBytes(curve));
}

export function coordinatesIn(records: Uint8Array, curve: SnarkjsCurve): Coordinates {
  const [view, width] = [viewOf(records), fieldBytes(curve)];
  return Array.from({ length: records.length / width }, (_, i) => readInteger(view, i * width, width));
}

function g1Json(point: Coordinates): G1Json {
  return (point.some(Boolean) ? [...point, 1] : [0, 1, 0]).map(String);
}

function g2Json(point: Coordinates): G2Json {
  const integers = point.some(Boolean) ? [...point, 1, 0] : [0, 0, 1, 0, 0, 0];
  return [0, 2, 4].map((at) => integers.slice(at, at + 2).map(String));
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

  groth16Object(value: unknown): Record<string, unknown> {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      this.refuse("it is not an object, as JSON.parse gives one");
    }
    const { protocol } = value as Record<string, unknown>;
    const label = typeof protocol === "string" ? protocol.toLowerCase() : protocol;
    if (!PROTOCOLS.includes(label)) this.refuse("its protocol is not groth16");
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
