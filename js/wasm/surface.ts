/** What crates/msm-wasm exports, as `boundary.ts` checks. An instance's indices are its own. */
import type { ErrorCode } from "../errors.ts";
import type { Accumulator, Format, ScalarFormat, TableMethod, Tuning, Validation } from "../types.ts";

export interface TableShape {
  method: TableMethod;
  rows: number;
  stride: number;
}

/** `"table"` is one base with all its stored multiples, and `"packed"` a point of a packed key. */
export type RecordFormat = Format | "table" | "packed";

export type QuotientTerms = "ab-c" | "ab" | "-c";

export interface ScalarInput {
  bytes: Uint8Array;
  format: ScalarFormat;
  reduce: boolean;
  /** With this, the bytes are the places of its elements, as a u32 each. */
  vector?: number | undefined;
}

export type VectorOperation =
  "add" | "sub" | "mul" | "invert" | "runningProduct" | "slice" | "powers" | "divideAt" | "evaluate" | "dot";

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
}

/** `held` is the size of the instance's memory. */
export type Shortage = Refusal & Record<"needed" | "allowed" | "held", number>;

export function isRefusal(thrown: unknown): thrown is Refusal {
  return typeof (thrown as Refusal | undefined)?.code === "string" && !(thrown instanceof Error);
}

export function isShortage(thrown: unknown): thrown is Shortage {
  return isRefusal(thrown) && "needed" in thrown;
}

/** Each begins work, which `step` then runs to its result. */
export interface LongCommands {
  startAppend(id: number, bytes: Uint8Array, format: RecordFormat, validate: Validation): void;
  startFinish(id: number, validate: Validation, accumulator?: Accumulator): void;
  startExport(id: number, start: number, count: number, format: RecordFormat): void;
  startMsm(scalars: ScalarInput[], sums: SumInput[]): void;
  startPrepareScalars(id: number, scalars: ScalarInput, offset: number, tuning?: Tuning): void;
  startMsmTask(id: number, msmId: number, task: number): void;
  startPointwise(
    id: number,
    start: number,
    count: number,
    format: Format,
    othersId: number,
    scalars?: ScalarInput,
  ): void;
  startMultiplesTable(id: number, tableId: number, scalars: number): void;
  startMultiples(tableId: number, scalars: ScalarInput, format: Format): void;
  startPointNtt(
    id: number,
    newId: number,
    coset: Uint8Array,
    inverse: boolean,
    first: number,
    parts: number,
  ): void;
  startPrecompute(sourceId: number, newId: number, shape: TableShape): void;
  startNtt(values: ScalarInput, coset: Uint8Array, inverse: boolean, first: number, parts: number): void;
  startVector(id: number, values: ScalarInput): void;
  startReadVector(id: number, start: number, count: number, format: ScalarFormat): void;
  startVectorOperation(
    id: number,
    operation: VectorOperation,
    a: number,
    b: number,
    first: number,
    length: number,
  ): void;
  startVectorNtt(id: number, sourceId: number, coset: Uint8Array, inverse: boolean): void;
  startProducts(rowsId: number, matrixId: number, witnessId: number): void;
  startQuotient(id: number, rowsId: number, terms: QuotientTerms): void;
  startVerifyingKey(id: number, g1: Uint8Array, g2: Uint8Array, format: Format): void;
  startVerify(keyId: number, proofs: Uint8Array, signals: Uint8Array): void;
  startMillerProduct(g1Id: number, g2Id: number): void;
  startGeneratePoints(group: number, seed: number, start: number, count: number, format: Format): void;
  startExpectedSum(group: number, seed: number, scalars: ScalarInput, offset: number, output: Format): void;
}

/** Each returns at once. */
export interface Queries {
  createBases(id: number, group: number, shape?: TableShape, expected?: number): void;
  free(id: number): void;
  memoryFree(): number;
  /** The bytes of a copy, and of one stored record. */
  measureCopy(id: number, length: number, withImages: boolean): Float64Array;
  createCopy(id: number, copyId: number, length: number, withImages: boolean): void;
  readStored(id: number, start: number, count: number): Uint8Array;
  appendStored(copyId: number, records: Uint8Array): void;
  /** The cost of each task. */
  openMsm(
    id: number,
    msmId: number,
    prepared: Uint8Array,
    offset: number,
    census: Uint32Array,
    tuning?: Tuning,
  ): Float64Array;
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
  createVector(id: number, length: number): void;
  writeVector(id: number, start: number, bytes: Uint8Array): void;
  suggestFormats(group: number, head: Uint8Array, given: Format): Format[];
  readCoefficients(id: number, records: Uint8Array, rows: number, signals: number): void;
  finishProof(keyId: number, a: Uint8Array, b: Uint8Array, c: Uint8Array): Uint8Array;
  finishPairing(products: Uint8Array): Uint8Array;
  /** Shared builds only. Every helper leaves `runPoolThread` with an exception. */
  closePool(): void;
  lastRun(): string;
  injectTrap(thread: number): void;
  occupyMemory(bytes: number): void;
  stopWiping(region: "heap" | "stacks"): void;
}

export interface Hasher {
  update(bytes: Uint8Array): void;
  /** XXH64, little-endian. */
  checksum(): Uint8Array;
  sha256(): Uint8Array;
  free(): void;
}

export interface Surface extends LongCommands, Queries {
  initSync(options: {
    module: WebAssembly.Module;
    memory: WebAssembly.Memory;
    thread_stack_size?: number | undefined;
  }): unknown;
  configure(threads: number, maxMemory: number, byLane: boolean): void;
  selfTest(): boolean;
  describe(): string;
  step(milliseconds: number): Uint8Array | undefined;
  progress(): number;
  cancel(): void;
  wipeStack(): void;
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
  startWorkers(module: unknown, memory: unknown, builder: PoolBuilder): Promise<void>;
}
