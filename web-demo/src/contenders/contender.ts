import type { Diagnostics, Setup, Trial } from "../report/report.ts";
import type { Timed } from "../time.ts";

/** Points and their sum in the `"arkworks"` format, and little-endian scalars. */
export interface Instance {
  points: Uint8Array;
  scalars: Uint8Array;
  expected: Uint8Array;
}

export interface LoadedPoints {
  loadMs: number;
  tableMs?: number;
  msm(scalars: Uint8Array): Promise<Timed<Uint8Array>>;
  diagnose?(): Promise<Diagnostics>;
  dispose?(): Promise<void>;
}

/** An implementation that is ready to be timed: an msm-wasm engine, or a peer in its worker. */
export interface Contender {
  setup: Setup;
  /** The inputs for a trial. Every contender of a run gets the same. */
  instance(trial: Trial): Promise<Instance>;
  load(trial: Trial, points: Uint8Array): Promise<LoadedPoints>;
  /** Also rejects whatever is pending, which is how a run is stopped. */
  dispose(): Promise<void>;
}
