/** What crates/msm-wasm exports. An instance runs one job at a time, and its indices are local. */
import type { ErrorCode } from "../errors.ts";
import type { Accumulator, Format, ScalarFormat, TableMethod, Tuning, Validation } from "../types.ts";

export interface TableShape {
  method: TableMethod;
  rows: number;
  stride: number;
}

/** `"table"` is one base with all its stored multiples. */
export type RecordFormat = Format | "table";

export interface ScalarInput {
  bytes: Uint8Array;
  format: ScalarFormat;
  reduce: boolean;
}

export interface SumInput {
  bases: number;
  /** An index into the scalar inputs. */
  scalars: number;
  offset: number;
  output: Format;
  tuning?: Tuning | undefined;
}

/** A refusal that leaves the instance sound. Anything else that it throws is a trap. */
export interface Refusal {
  code: ErrorCode;
  /** With `index`, a predicate to follow "Point 17" or "Scalar 17". */
  message: string;
  index?: number;
  /** Which scalar input `index` counts in. */
  input?: number;
  needed?: number;
  allowed?: number;
}

export function isRefusal(thrown: unknown): thrown is Refusal {
  return typeof (thrown as Refusal | undefined)?.code === "string" && !(thrown instanceof Error);
}

/** Each begins a job, which `step` then runs to its result. */
export interface Jobs {
  startAppend(id: number, bytes: Uint8Array, format: RecordFormat, validate: Validation): void;
  startFinish(id: number, validate: Validation, accumulator?: Accumulator): void;
  startExport(id: number, start: number, count: number, format: RecordFormat): void;
  startMsm(scalars: ScalarInput[], sums: SumInput[]): void;
  startPrecompute(sourceId: number, newId: number, shape: TableShape): void;
  startGeneratePoints(group: number, seed: number, start: number, count: number, format: Format): void;
  startExpectedSum(group: number, seed: number, scalars: Uint8Array, offset: number, output: Format): void;
}

/** Each returns at once. */
export interface Queries {
  createBases(id: number, group: number, shape?: TableShape, expected?: number): void;
  freeBases(id: number): void;
  sumPoints(group: number, bigintRecords: Uint8Array, output: Format): Uint8Array;
  plan(id: number, tuning?: Tuning): string;
  chooseTable(
    group: number,
    length: number,
    maxBytes: number,
    shards: number,
    threads: number,
    tuning?: Tuning,
  ): TableShape;
  suggestFormats(group: number, head: Uint8Array, given: Format): Format[];
  /** Shared builds only. Every helper leaves `runPoolThread` with an exception. */
  closePool(): void;
  lastRun(): string;
  injectTrap(thread: number): void;
  occupyMemory(bytes: number): void;
}

export interface Hasher {
  update(bytes: Uint8Array): void;
  /** XXH64, little-endian. */
  checksum(): Uint8Array;
  sha256(): Uint8Array;
  free(): void;
}

export interface Surface extends Jobs, Queries {
  initSync(options: {
    module: WebAssembly.Module;
    memory: WebAssembly.Memory;
    thread_stack_size?: number | undefined;
  }): unknown;
  configure(threads: number, maxMemory: number): void;
  selfTest(): boolean;
  describe(): string;
  step(milliseconds: number): Uint8Array | undefined;
  progress(): number;
  cancel(): void;
  Hasher: new (sha256: boolean) => Hasher;
  /** Shared builds only, like the next. */
  initThreadPool(helpers: number): Promise<unknown>;
  runPoolThread(receiver: number): void;
}

/** wasm-bindgen-rayon's handle on a pool whose threads have yet to start. */
export interface PoolBuilder {
  receiver(): number;
  build(): void;
}

/** What an instance imports, in place of the JavaScript snippets that its crates come with. */
export interface Host {
  msmWasmPanicked(message: string): void;
  startWorkers(module: unknown, memory: unknown, builder: PoolBuilder): Promise<void>;
}
