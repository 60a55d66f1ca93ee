/// <reference lib="esnext.disposable" preserve="true" />

import type { Backend, Curve } from "./manifest.ts";
import type { Accumulator, CallOptions, ScalarOptions, TableMethod, Validation } from "./types/calls.ts";
import type { DownloadOptions, Integrity, Source } from "./types/sources.ts";
import type { NttOptions, ScalarField, Scalars, Vector } from "./types/vectors.ts";

export type * from "./types/calls.ts";
export type * from "./types/sources.ts";
export type * from "./types/vectors.ts";
export type { Backend, Curve };
export type GroupName = "g1" | "g2";

/**
 * - `"shared"`: threads on one shared memory.
 * - `"sharded"`: independent workers, each owning part of the bases.
 * - `"inline"`: the calling thread, in short slices.
 */
export type Mode = "shared" | "sharded" | "inline";

export type ByteFormat =
  | "arkworks"
  | "arkworks-compressed"
  | "gnark"
  | "gnark-compressed"
  | "zcash"
  | "zcash-compressed"
  | "snarkjs"
  | "evm"
  | "halo2"
  | "halo2-legacy"
  | "edwards";
export type Format = ByteFormat | "bigint";

/** An affine point on the Weierstrass curve. All zero is infinity. */
export interface G1Point {
  x: bigint;
  y: bigint;
}

/** c0 + c1 u. */
export interface Fp2 {
  c0: bigint;
  c1: bigint;
}

/** An affine point on the twist. All zero is infinity. */
export interface G2Point {
  x: Fp2;
  y: Fp2;
}

export type Point = G1Point | G2Point;

/** One point in format `F`. */
export type Encoded<P extends Point, F extends Format> = F extends "bigint" ? P : Uint8Array<ArrayBuffer>;
/** Any number of points in format `F`. */
export type EncodedList<P extends Point, F extends Format> = F extends "bigint"
  ? P[]
  : Uint8Array<ArrayBuffer>;

/** One source, several that are read one after another, or objects for the `"bigint"` format. */
export type Points<P extends Point = Point> = Source | readonly Source[] | readonly P[];
export interface Features {
  simd: boolean;
  /** Relaxed SIMD whose multiply-add is fused. */
  fma: boolean;
  /** Wide arithmetic: products and sums of 128 bits. */
  wide: boolean;
  sharedMemory: boolean;
  workers: boolean;
  cores: number;
}

/** A `WebAssembly.Module`. Node's type declarations have no name for it. */
type CompiledModule = object;
export type WasmSource = string | URL | Uint8Array | ArrayBuffer | Response | CompiledModule;

/** A web `Worker`, or one from `node:worker_threads`. */
export interface WorkerLike {
  postMessage(message: unknown): void;
  terminate(): unknown;
}

export interface EngineOptions {
  /** Threads that compute. Default: the device's cores, at most 16. */
  threads?: number | undefined;
  mode?: Mode | "auto" | undefined;
  backend?: Backend | "auto" | undefined;
  /** Bytes of wasm memory, all workers together. Default: 1 GiB on phones and tablets, otherwise 4 GiB. */
  maxMemory?: number | undefined;
  /** In `"sharded"` mode, the most of `maxMemory` that copies of bases may take. Default: a quarter. */
  maxCopyMemory?: number | undefined;
  /** Finds a wasm file by name, such as `"bn254.simd.shared.wasm"`. `undefined` keeps the default. */
  locateWasm?: ((file: string) => WasmSource | undefined | Promise<WasmSource | undefined>) | undefined;
  /** Where the package's `worker.js` is served. */
  workerUrl?: string | URL | undefined;
  /** Starts a new worker that runs the package's `worker.js`. */
  createWorker?: (() => WorkerLike) | undefined;
  /** Aborts the start-up. */
  signal?: AbortSignal | undefined;
  /** Bounds the start-up, fallbacks included, but not time in which the caller is busy. Default: 30000. */
  timeoutMs?: number | undefined;
}

export interface EngineInfo {
  readonly curve: Curve;
  readonly backend: Backend;
  readonly mode: Mode;
  readonly threads: number;
  readonly maxMemory: number;
  /** Why a better mode, backend or memory limit was not used, and how to get it. */
  readonly notes: string[];
}

/** Unstable. What a full-length MSM would run. */
export interface Plan {
  accumulator: Accumulator;
  window: number;
  glv: boolean;
  method: TableMethod;
  additions: number;
  /** Working memory. */
  bytes: number;
  tasks: number;
}

export interface DecodeOptions extends CallOptions, DownloadOptions {
  /** Default: `"subgroup"`. Below that, the caller vouches for the points. */
  validate?: Validation | undefined;
  /** Whether each source starts with a count. Default: yes if one agrees with a known length. */
  countPrefix?: boolean | undefined;
  integrity?: Integrity | undefined;
}

export interface OutputOptions<O extends Format> {
  /** Format of the result. Default: the format that the points came in. */
  output?: O | undefined;
}

export interface ConvertOptions<F extends Format = Format, O extends Format = F>
  extends DecodeOptions,
    OutputOptions<O> {
  format: F;
}

/** `scalarFormat`, `reduce` and `output` become the defaults of the bases' calls. */
export interface LoadOptions<F extends Format = Format, O extends Format = F>
  extends ConvertOptions<F, O>,
    ScalarOptions {}

export interface TableOptions<O extends Format = Format>
  extends CallOptions,
    DownloadOptions,
    ScalarOptions,
    OutputOptions<O> {
  /** Of the points of every row. Default: `"subgroup"`, or with `integrity` `"none"`. */
  validate?: Validation | undefined;
  /** `"sha256-<base64>"` of the whole file. */
  integrity?: string | undefined;
  /** Keeps the file in the browser's storage under its `integrity`, which it therefore needs. */
  cache?: boolean | undefined;
}

export interface SumOptions<O extends Format = Format> extends CallOptions, ScalarOptions, OutputOptions<O> {}

export interface MsmOptions<O extends Format = Format> extends SumOptions<O> {
  /** The scalars meet the bases from this index on. Without it, the counts must agree. */
  offset?: number | undefined;
}

/** `scalarFormat`, `reduce` and `output` become the defaults of the table's calls. */
export interface PrecomputeOptions<O extends Format = Format> extends SumOptions<O> {
  /** The most that the table may take, loaded and as a file. */
  maxBytes: number;
  /** Tunes for this many workers without shared memory. Default: as this engine runs. */
  shards?: number | undefined;
}

/** Points that are decoded, checked and prepared once. `F` is the default format of results. */
export interface Bases<P extends Point = Point, F extends Format = Format> extends AsyncDisposable {
  readonly length: number;
  msm<O extends Format = F>(
    scalars: Scalars | Vector,
    options?: MsmOptions<O>,
  ): Promise<Encoded<P, NoInfer<O>>>;
  plan(options?: CallOptions): Promise<Plan>;
  /** New, independent bases with the fastest table that fits. */
  precompute<O extends Format = F>(options: PrecomputeOptions<O>): Promise<Bases<P, NoInfer<O>>>;
  /** The table file. Works without `precompute` too. */
  exportTable(options?: CallOptions): ReadableStream<Uint8Array<ArrayBuffer>>;
  /** Frees the points, once the calls already made on them have ended. */
  dispose(): Promise<void>;
}

export interface Group<P extends Point = Point> {
  msm<F extends Format, O extends Format = F>(
    points: Points<P>,
    scalars: Scalars | Vector,
    options: LoadOptions<F, O> & MsmOptions<O>,
  ): Promise<Encoded<P, NoInfer<O>>>;
  loadBases<F extends Format, O extends Format = F>(
    points: Points<P>,
    options: LoadOptions<F, O>,
  ): Promise<Bases<P, NoInfer<O>>>;
  /** Without `output`, results are in the format that the file names, which is taken to be one of bytes. */
  loadTable<O extends Format = ByteFormat>(
    source: Source,
    options?: TableOptions<O>,
  ): Promise<Bases<P, NoInfer<O>>>;
  convert<F extends Format, O extends Format = F>(
    points: Points<P>,
    options: ConvertOptions<F, O>,
  ): Promise<EncodedList<P, NoInfer<O>>>;
  /** The element-wise sums. `integrity` lists the hashes of `points` and then those of `others`. */
  add<F extends Format, O extends Format = F>(
    points: Points<P>,
    others: Points<P>,
    options: ConvertOptions<F, O>,
  ): Promise<EncodedList<P, NoInfer<O>>>;
  /** The element-wise multiples. One `bigint` multiplies every point. */
  scale<F extends Format, O extends Format = F>(
    points: Points<P>,
    scalars: Scalars | Vector | bigint,
    options: ConvertOptions<F, O> & ScalarOptions,
  ): Promise<EncodedList<P, NoInfer<O>>>;
  /** One point's multiples. */
  multiples<F extends Format, O extends Format = F>(
    point: Source | P,
    scalars: Scalars | Vector,
    options: ConvertOptions<F, O> & ScalarOptions,
  ): Promise<EncodedList<P, NoInfer<O>>>;
  /** As `fr.ntt`, with points for values. */
  ntt<F extends Format, O extends Format = F>(
    points: Points<P>,
    options: ConvertOptions<F, O> & NttOptions,
  ): Promise<EncodedList<P, NoInfer<O>>>;
  /** BLS12-377 G1 only: the points in the `"edwards"` format. */
  toEdwards(points: Points<P>, options: DecodeOptions & { format: Format }): Promise<Uint8Array<ArrayBuffer>>;
  /** BLS12-377 G1 only: the inverse of `toEdwards`. */
  fromEdwards<O extends Format>(
    points: Source | readonly Source[],
    options: DecodeOptions & { output: O },
  ): Promise<EncodedList<P, O>>;
}

export interface MsmJob {
  bases: Bases;
  scalars: Scalars | Vector;
  offset?: number | undefined;
}

/** One result a job, in format `O` or, where that is not given, in its bases' own. */
export type MsmResults<Jobs extends readonly MsmJob[], O extends Format> = {
  -readonly [K in keyof Jobs]: Jobs[K]["bases"] extends Bases<infer P, infer F>
    ? Encoded<P, [O] extends [never] ? F : O>
    : never;
};

export interface Engine extends AsyncDisposable {
  readonly info: EngineInfo;
  readonly g1: Group<G1Point>;
  readonly fr: ScalarField;
  /** Bytes of wasm memory held, all workers together. */
  memoryUsed(): Promise<number>;
  /** Several MSMs that share the threads. A scalar array that several name is decoded once. */
  msmAll<const Jobs extends readonly MsmJob[], O extends Format = never>(
    jobs: Jobs,
    options?: SumOptions<O>,
  ): Promise<MsmResults<Jobs, NoInfer<O>>>;
  /** Ends the workers and frees all memory. Pending calls reject with `DISPOSED`. */
  dispose(): Promise<void>;
}

export interface PairingEngine extends Engine {
  readonly g2: Group<G2Point>;
  /** Whether the product of the pairings is 1. `integrity` lists the hashes of `g1Points`, and then the others'. */
  pairingCheck(
    g1Points: Points<G1Point>,
    g2Points: Points<G2Point>,
    options: DecodeOptions & { format: Format },
  ): Promise<boolean>;
}

/** The header of a table file. */
export interface TableInfo {
  version: number;
  curve: Curve;
  group: GroupName;
  /** Number of bases. */
  length: number;
  /** Size of the whole file. */
  bytes: number;
  /** The default format of results. */
  format: Format;
  method: TableMethod;
  /** Row j holds 2^(stride j) P for each base P. */
  rows: number;
  stride: number;
}
