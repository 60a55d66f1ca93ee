/// <reference lib="esnext.disposable" preserve="true" />
import type { FileSource, ReadOptions } from "../source/file.ts";
import type { Backend, CallOptions, EngineOptions } from "../types.ts";

export type Hex = `0x${string}`;
/** Bytes, or their hex digits, with or without `0x`. */
export type KzgData = Uint8Array | string;
/** What a call gives for its data: hex for hex, and bytes for bytes. */
export type Like<Data extends KzgData> = Data extends string ? Hex : Uint8Array;

/** A pair, as c-kzg gives it. ox reads the same two by name. */
export type CellsAndProofs<Data> = [cells: Data[], proofs: Data[]] & { cells: Data[]; proofs: Data[] };

type CellIndices = readonly (number | bigint)[];

/** `onProgress`, `stallMs` and `retries` are for reading `setup`. */
export interface KzgOptions extends EngineOptions, ReadOptions {
  /** Whatever `readKzgSetup` reads. It is checked, which takes a few seconds. Default: Ethereum's. */
  setup?: FileSource | undefined;
}

export interface ProveBlobsOptions extends Pick<CallOptions, "signal" | "onProgress"> {
  /** Gives each blob's cells and their proofs (EIP-7594), in place of its one proof (EIP-4844). */
  cells?: boolean | undefined;
}

export interface ProvedBlob<Data = Uint8Array> {
  commitment: Data;
  versionedHash: Data;
  proof: Data;
}

export interface ProvedCells<Data = Uint8Array> {
  commitment: Data;
  versionedHash: Data;
  cells: Data[];
  proofs: Data[];
}

export interface KzgInfo {
  readonly backend: Backend;
  /** The most blobs that `proveBlobs` works on at once. */
  readonly threads: number;
  /** Why a better backend, or workers, were not used. */
  readonly notes: string[];
}

/** c-kzg's functions. They need no `this`, and throw an `MsmError` for malformed input. */
export interface KzgFunctions {
  blobToKzgCommitment<Data extends KzgData>(blob: Data): Like<Data>;
  computeKzgProof<Data extends KzgData>(blob: Data, z: KzgData): [proof: Like<Data>, y: Like<Data>];
  computeBlobKzgProof<Data extends KzgData>(blob: Data, commitment: KzgData): Like<Data>;
  verifyKzgProof(commitment: KzgData, z: KzgData, y: KzgData, proof: KzgData): boolean;
  verifyBlobKzgProof(blob: KzgData, commitment: KzgData, proof: KzgData): boolean;
  verifyBlobKzgProofBatch(
    blobs: readonly KzgData[],
    commitments: readonly KzgData[],
    proofs: readonly KzgData[],
  ): boolean;
  computeCells<Data extends KzgData>(blob: Data): Like<Data>[];
  computeCellsAndKzgProofs<Data extends KzgData>(blob: Data): CellsAndProofs<Like<Data>>;
  /** From at least 64 cells, whose indices ascend. */
  recoverCellsAndKzgProofs<Data extends KzgData>(
    cellIndices: CellIndices,
    cells: readonly Data[],
  ): CellsAndProofs<Like<Data>>;
  verifyCellKzgProofBatch(
    commitments: readonly KzgData[],
    cellIndices: CellIndices,
    cells: readonly KzgData[],
    proofs: readonly KzgData[],
  ): boolean;
}

export interface Kzg extends KzgFunctions, AsyncDisposable {
  // The names that ethereumjs calls.
  computeBlobProof: KzgFunctions["computeBlobKzgProof"];
  verifyProof: KzgFunctions["verifyKzgProof"];
  verifyBlobProofBatch: KzgFunctions["verifyBlobKzgProofBatch"];
  computeCellsAndProofs: KzgFunctions["computeCellsAndKzgProofs"];
  recoverCellsAndProofs: KzgFunctions["recoverCellsAndKzgProofs"];

  /** All that a transaction's sidecar needs for each blob, computed on workers. */
  proveBlobs<Data extends KzgData>(
    blobs: readonly Data[],
    options: ProveBlobsOptions & { cells: true },
  ): Promise<ProvedCells<Like<Data>>[]>;
  proveBlobs<Data extends KzgData>(
    blobs: readonly Data[],
    options?: ProveBlobsOptions & { cells?: false | undefined },
  ): Promise<ProvedBlob<Like<Data>>[]>;
  proveBlobs<Data extends KzgData>(
    blobs: readonly Data[],
    options?: ProveBlobsOptions,
  ): Promise<(ProvedBlob<Like<Data>> | ProvedCells<Like<Data>>)[]>;

  readonly info: KzgInfo;
  /** Bytes of wasm memory, the workers' included. */
  memoryUsed(): Promise<number>;
  /** Ends the workers and frees the memory. Later calls throw `DISPOSED`. */
  dispose(): Promise<void>;
}
