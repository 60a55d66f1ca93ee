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

// snarkjs's names for these types.
export interface Groth16Proof extends Omit<Proof, "protocol"> {
  protocol: string;
}
export type NumericString = string;
export type PublicSignals = NumericString[];
export type SignalValueType = NumericString | number | bigint | SignalValueType[];
export type CircuitSignals = Record<string, SignalValueType>;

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

/** A zkey file or a packed key, gzipped or not, or the chunks of one. */
export type KeySource = FileSource | readonly FileSource[];
/** A `.wtns` file, or the witness as scalars: 32 bytes each, or one `bigint` each. */
export type WitnessSource = FileSource | readonly bigint[];
/** circom's witness module, perhaps as a `WebAssembly.Module`, for which Node's types have no name. */
export type CircuitSource = FileSource | object;
/** The circuit's input signals by name: numbers, bigints, booleans or strings, in arrays and objects. */
export type CircuitInput = object;

export type Phase = "witness" | "ntt" | "msm" | "check";

export interface ProveOptions extends CallOptions, DownloadOptions, ScalarOptions {
  /** Whether the proof is verified before it is returned. Default: true. */
  check?: boolean | undefined;
  /** Gets each phase of a proof as it ends. Phases may overlap. */
  onPhase?: ((name: Phase, ms: number) => void) | undefined;
  /** Gets the circuit's `log()` lines. Default: the console. */
  onLog?: ((line: string) => void) | undefined;
}

/** Those of `ProveOptions` other than `signal` and `onProgress` become the defaults of the prover's calls. */
export interface ProverOptions extends EngineOptions, ProveOptions {
  /** Only `fullProve` and `witness` need it, and a packed key may hold it. */
  circuit?: CircuitSource | undefined;
  /** With it, `cache` keeps the circuit too. */
  circuitIntegrity?: string | undefined;
  /** Whether to put our arithmetic into the circuit's module. Default: true. */
  optimizeCircuit?: boolean | undefined;
  /** As snarkjs exports it. A key that has another is refused. */
  verificationKey?: object | undefined;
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
  /** `undefined` without a circuit. */
  readonly circuit: "optimized" | "as given" | undefined;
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

export interface PackOptions extends EngineOptions, CallOptions, DownloadOptions {
  /** circom's witness module, to be put in the packed key. */
  circuit?: FileSource | undefined;
  /** `false` keeps both coordinates of each point, which is twice as large and needs no square roots. */
  compress?: boolean | undefined;
  /** Of the zkey. */
  integrity?: Integrity | undefined;
  /** Of the zkey's points. They are always checked to be on the curve. Default: `"subgroup"`. */
  validate?: Validation | undefined;
}

export interface VerifierOptions extends EngineOptions, CallOptions {
  /** Takes a key that has had no contribution, for which anyone can forge proofs. It is for tests. */
  allowForgeableKey?: boolean | undefined;
}

export interface Claim {
  publicSignals: unknown;
  proof: unknown;
}

/** Whatever is wrong with a proof or its signals gives a verdict, and no error. */
export interface Verifier extends AsyncDisposable {
  readonly info: EngineInfo & { readonly nPublic: number; readonly isForgeable: boolean };
  verify(publicSignals: unknown, proof: unknown, options?: CallOptions): Promise<boolean>;
  /** The verdict of `verify` for each claim, in far less time. */
  verifyAll(claims: readonly Claim[], options?: CallOptions): Promise<boolean[]>;
  /** Why the proof does not verify, or `undefined` if it does. */
  explain(publicSignals: unknown, proof: unknown, options?: CallOptions): Promise<string | undefined>;
  /** Bytes of wasm memory held, all workers together. */
  memoryUsed(): Promise<number>;
  /** Ends the workers. Pending calls reject with `DISPOSED`. */
  dispose(): Promise<void>;
}
