/** Tells circom's field runtime by a hash of its code and constants. It is the first 81 functions of a module. */
import { SNARKJS_CURVES, type SnarkjsCurve } from "../../manifest.ts";
import { concat, viewOf } from "../../util/bytes.ts";
import {
  functionsOf,
  HEADER_BYTES,
  itemsOf,
  number,
  readImport,
  readSegment,
  readType,
  SECTION,
  type Section,
  sectionsOf,
  sized,
} from "./binary.ts";

export const RUNTIME_FUNCTIONS = 81;
/** The runtime's constants and scratch memory. */
const RUNTIME_MEMORY = { start: 8, end: 1952 };

/** The runtime is the same in every version met so far, but its calls depend on how many imports come before it. */
const FINGERPRINTS: Record<SnarkjsCurve, Record<number, string>> = {
  bn254: { 2: "14e33b76e2d9036b", 3: "adfd51501966d8a5", 4: "dcc390c3ecae5eb6", 5: "acd10abe4ed53bff" },
  "bls12-381": { 2: "bb0e557dac77e142", 3: "a045b7fdb40bd5c9", 4: "076476482a111e08", 5: "c1b3e29c35d8d6b3" },
};

/** The places in the runtime of the functions that ours replace. */
export const PLACES: Record<string, number> = {
  Fr_copy: 33,
  Fr_copyn: 34,
  Fr_isTrue: 35,
  Fr_toLongNormal: 39,
  Fr_neg: 41,
  Fr_toInt: 43,
  Fr_add: 44,
  Fr_sub: 45,
  Fr_eqR: 46,
  Fr_eq: 48,
  Fr_neq: 49,
  Fr_gt: 50,
  Fr_geq: 51,
  Fr_lt: 52,
  Fr_leq: 53,
  Fr_mul: 54,
  Fr_idiv: 55,
  Fr_mod: 56,
  Fr_div: 58,
  Fr_pow: 59,
  Fr_shl: 68,
  Fr_shr: 69,
  Fr_band: 71,
  Fr_bor: 73,
  Fr_bxor: 75,
  Fr_bnot: 77,
};

/** A module whose runtime is circom's. */
export interface Host {
  curve: SnarkjsCurve;
  header: Uint8Array;
  sections: Section[];
  imports: number;
  types: Uint8Array[];
  functions: { type: number; body: Uint8Array }[];
  segments: { address: number; bytes: Uint8Array }[];
}

export function recognise(module: Uint8Array): Host | undefined {
  const sections = sectionsOf(module.subarray(HEADER_BYTES));
  const imports = itemsOf(sections, SECTION.import, readImport);
  const types = itemsOf(sections, SECTION.type, readType);
  const functions = functionsOf(sections);
  const segments = itemsOf(sections, SECTION.data, readSegment);
  const constants = segments.filter(
    ({ address, bytes }) => address < RUNTIME_MEMORY.end && address + bytes.length > RUNTIME_MEMORY.start,
  );
  const found = fingerprint([
    ...functions.slice(0, RUNTIME_FUNCTIONS).flatMap(({ type, body }) => [types[type], body]),
    ...constants.flatMap(({ address, bytes }) => [number(address), bytes]),
  ]);
  const curve = SNARKJS_CURVES.find((curve) => FINGERPRINTS[curve][imports.length] === found);
  // Otherwise the memory could hold more than the segments put there.
  const isPlain =
    imports.every(({ isFunction }) => isFunction) && !sections.some(({ id }) => id === SECTION.start);
  if (!curve || !isPlain) return undefined;
  const header = module.subarray(0, HEADER_BYTES);
  return { curve, header, sections, imports: imports.length, types, functions, segments };
}

/**
 * Of 64 bits, and a change to any one word changes it. It need not resist forgery: whoever can change a module
 * decides its witness anyway.
 */
function fingerprint(parts: Uint8Array[]): string {
  const view = viewOf(concat([...parts.flatMap((part) => sized([part])), new Uint8Array(3)]));
  let [low, high] = [1, 1];
  for (let at = 0; at + 4 <= view.byteLength; at += 4) {
    low = Math.imul(low ^ (low >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ low, 0x85ebca77);
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}
