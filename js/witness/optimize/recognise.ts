/** Tells circom's field runtime by a hash of its code and constants. It is the first 81 functions of a module. */
import type { SnarkjsCurve } from "../../manifest.ts";
import { itemsOf, number, readImport, readSegment, readType, SECTION, type Section } from "./binary.ts";
import { renumberCalls } from "./code.ts";

export const RUNTIME_FUNCTIONS = 81;
/** The runtime's constants and scratch memory. */
const RUNTIME_MEMORY = { start: 8, end: 1952 };

/** No release of circom 2 has changed its runtime. Only the number of imports before it varies. */
const FINGERPRINTS: Record<string, SnarkjsCurve> = {
  "5a58957c-d7654d28": "bn254",
  "ce5ff338-c1484135": "bls12-381",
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
export interface Recognised {
  curve: SnarkjsCurve;
  imports: number;
  typeCount: number;
  /** Of each function that it defines. */
  types: number[];
  /** Of the runtime's functions. */
  bodies: Uint8Array[];
}

export function recognise(sections: Section[]): Recognised | undefined {
  const imports = itemsOf(sections, SECTION.import, readImport);
  if (!imports.every(({ isFunction }) => isFunction)) return undefined;
  const signatures = itemsOf(sections, SECTION.type, readType);
  const types = itemsOf(sections, SECTION.function, (reader) => reader.number());
  const bodies = itemsOf(sections, SECTION.code, (reader) => reader.sized(), RUNTIME_FUNCTIONS);
  const code = bodies.flatMap((body, place) => [
    signatures[types[place]],
    renumberCalls(body, (callee) => callee - imports.length),
  ]);
  const constants = itemsOf(sections, SECTION.data, readSegment)
    .filter(
      ({ address, bytes }) => address < RUNTIME_MEMORY.end && address + bytes.length > RUNTIME_MEMORY.start,
    )
    .flatMap(({ address, bytes }) => [number(address), bytes]);
  const curve = FINGERPRINTS[fingerprint([...code, ...constants])];
  return curve && { curve, imports: imports.length, typeCount: signatures.length, types, bodies };
}

/**
 * 64 bits, of which a change to any one byte changes both halves. It need not resist forgery: whoever can change
 * a module decides its witness anyway.
 */
function fingerprint(parts: Uint8Array[]): string {
  let [low, high] = [1, 1];
  for (const part of parts) {
    for (let i = -1; i < part.length; i++) {
      low = Math.imul(low ^ (low >>> 15) ^ (i < 0 ? part.length : part[i]), 0x9e3779b1);
      high = Math.imul(high ^ (high >>> 13) ^ low, 0x85ebca77);
    }
  }
  return [high, low].map((half) => (half >>> 0).toString(16)).join("-");
}
