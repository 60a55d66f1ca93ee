/** A Groth16 key as a prover reads it, from its start to its end, whichever kind of file it is in. */
import type { SnarkjsCurve } from "../manifest.ts";

/** In a zkey: a u32 each for the matrix, the constraint and the wire, then the value. */
export const COEFFICIENT_BYTES = 44;

/** Groth calls the lists of points in a key its queries. B1 serves only the textbook's blinding. */
export const QUERIES = ["b2", "h", "a", "c"] as const;
export type QueryName = (typeof QUERIES)[number];

export interface KeyHeader {
  curve: SnarkjsCurve;
  nVars: number;
  nPublic: number;
  domainSize: number;
  coefficients: number;
  /** How many points of each query are not at infinity, or where the file does not say, how many it has. */
  points: Record<QueryName, number>;
}

/** Points of one query, none of them at infinity or checked. */
export interface PointRun {
  /** They may be a view of the caller's bytes. */
  records: Uint8Array;
  /** Where in the query each is. They ascend. */
  places: Uint32Array;
}

export type KeySection =
  /** In the `"snarkjs"` format, and not checked: alpha and the IC points; beta, gamma and delta. */
  | { name: "verificationKey"; g1: Uint8Array; g2: Uint8Array }
  | { name: "circuit"; module: Uint8Array }
  /** Whole records, as a zkey has them. */
  | { name: "coefficients"; runs: AsyncIterable<Uint8Array> }
  | { name: QueryName; format: "snarkjs" | "packed"; runs: AsyncIterable<PointRun> };

export interface KeyFile {
  header: KeyHeader;
  hasCircuit: boolean;
  /** Whether its points are in the format `"packed"`. */
  isCompressed: boolean;
  /** Each once, with the coefficients before any query. A section's runs are read before the next is asked for. */
  sections: AsyncIterable<KeySection>;
}
