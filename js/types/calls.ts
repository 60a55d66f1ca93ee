/** What calls of every kind take. */
import type { ProgressDetail } from "./sources.ts";

/** How 32 bytes spell a scalar. `"montgomery"` is little-endian with R = 2^256. */
export type ScalarFormat = "le" | "be" | "montgomery";
export type Validation = "subgroup" | "curve" | "none";
export type Accumulator = "edwards" | "xyzz" | "affine";
export type TableMethod = "none" | "bgmw" | "lfg";

/** Unstable. Forces a path for tests and benchmarks, and never changes the result. */
export interface Tuning {
  /** Given where the points come in, since Edwards bases are stored differently. */
  accumulator?: Accumulator | undefined;
  /** Bits in a digit, 2 to 20. */
  window?: number | undefined;
  glv?: boolean | undefined;
  /** Given to `precompute`. */
  method?: "bgmw" | "lfg" | undefined;
  /** Plans as if for this many threads. */
  threads?: number | undefined;
}

export interface CallOptions {
  /** The call rejects with `signal.reason`. */
  signal?: AbortSignal | undefined;
  /** From 0 to 1, never decreasing. */
  onProgress?: ((fraction: number, detail: ProgressDetail) => void) | undefined;
  tuning?: Tuning | undefined;
}

export interface ScalarOptions {
  /** For scalars given as bytes. Default: what the points' format implies. */
  scalarFormat?: ScalarFormat | undefined;
  /** Takes any 256-bit scalar modulo r, instead of refusing one that is r or more. */
  reduce?: boolean | undefined;
}
