/// <reference lib="esnext.disposable" preserve="true" />

import type {
  CallOptions,
  DownloadOptions,
  EngineInfo,
  EngineOptions,
  FileSource,
  Integrity,
  ScalarOptions,
  Validation,
} from "../types.ts";

/** Decimal strings, as snarkjs writes them: x, y and z. */
export type G1Json = string[];
/** The same, each as c0 and c1. */
export type G2Json = string[][];

export interface Proof {
  pi_a: G1Json;
  pi_b: G2Json;
  pi_c: G1Json;
  protocol: "groth16";
  curve: string;
}

export interface ProofResult {
  proof: Proof;
  publicSignals: string[];
}

export interface VerificationKey {
  protocol: "groth16";
  curve: string;
  nPublic: number;
  vk_alpha_1: G1Json;
  vk_beta_2: G2Json;
  vk_gamma_2: G2Json;
  vk_delta_2: G2Json;
  IC: G1Json[];
}

/** A zkey file, gzipped or not, or the chunks of one. */
export type KeySource = FileSource | readonly FileSource[];
/** A `.wtns` file, or the witness as scalars: 32 bytes each, or one `bigint` each. */
export type WitnessSource = FileSource | readonly bigint[];
/** circom's witness module, perhaps as a `WebAssembly.Module`, for which Node's types have no name. */
export type CircuitSource = FileSource | object;
/** The circuit's input signals by name: numbers, bigints, booleans or strings, in arrays and objects. */
export type CircuitInput = object;

export type Phase = "witness" | "ntt" | "msm" | "check";

export interface ProveOptions extends CallOptions, ScalarOptions {
  /** Whether the proof is verified before it is returned. Default: true. */
  check?: boolean | undefined;
  /** Gets each phase of a proof as it ends. Phases may overlap. */
  onPhase?: ((name: Phase, ms: number) => void) | undefined;
  /** Gets the circuit's `log()` lines. Default: the console. */
  onLog?: ((line: string) => void) | undefined;
}

/** Those of `ProveOptions` other than `signal` and `onProgress` become the defaults of the prover's calls. */
export interface ProverOptions extends EngineOptions, DownloadOptions, ProveOptions {
  /** Only `fullProve` and `witness` need it. */
  circuit?: CircuitSource | undefined;
  /** Of the key. */
  integrity?: Integrity | undefined;
  /** Keeps the key in the browser's storage under its `integrity`, which it therefore needs. */
  cache?: boolean | undefined;
  /** Of the key's points. Default: `"subgroup"`. */
  validate?: Validation | undefined;
}

export interface ProverInfo extends EngineInfo {
  readonly nVars: number;
  readonly nPublic: number;
  readonly domainSize: number;
  /** False where the key does not fit in `maxMemory`, and is read anew for each proof. */
  readonly resident: boolean;
}

export interface Prover extends AsyncDisposable {
  readonly info: ProverInfo;
  /** As snarkjs exports it, without `vk_alphabeta_12`. */
  readonly verificationKey: VerificationKey;
  prove(witness: WitnessSource, options?: ProveOptions): Promise<ProofResult>;
  fullProve(input: CircuitInput, options?: ProveOptions): Promise<ProofResult>;
  /** Only the witness, as a `.wtns` file. */
  witness(input: CircuitInput, options?: ProveOptions): Promise<Uint8Array<ArrayBuffer>>;
  /** Bytes of wasm memory held, all workers together. */
  memoryUsed(): Promise<number>;
  /** Ends the workers and frees all memory. Pending calls reject with `DISPOSED`. */
  dispose(): Promise<void>;
}
