/** Where bytes come from. */

/** A Node stream is an `AsyncIterable`. */
export type Source =
  Uint8Array | ArrayBuffer | Blob | Response | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | URL;
/** A source, or a location: a path in Node, and a URL in a browser. */
export type FileSource = Source | string;
/** snarkjs's own ways to name a file. */
export type SnarkjsFile =
  | { type: "mem"; data?: Uint8Array }
  | { type: "bigMem"; data?: readonly Uint8Array[] }
  | { type: "file"; fileName: string };

/** Part of a file, which is read when it is used. It is a source, and has a `Blob`'s reading methods. */
export interface LazySection extends AsyncIterable<Uint8Array> {
  readonly size: number;
  slice(start?: number, end?: number): LazySection;
  bytes(): Promise<Uint8Array<ArrayBuffer>>;
  arrayBuffer(): Promise<ArrayBuffer>;
  text(): Promise<string>;
  stream(): ReadableStream<Uint8Array<ArrayBuffer>>;
}

/** Part of a file: a view of the bytes or a slice of the `Blob` that was given, and otherwise lazy. */
export type Section = Uint8Array | Blob | LazySection;
/** `"sha256-<base64>"` of a whole source. An array of sources takes one for each. */
export type Integrity = string | readonly string[];

/** What a call is doing. */
export interface ProgressDetail {
  phase: "download" | "load" | "compute";
  /** Bytes of the call's files so far. */
  loaded: number;
  /** `undefined` where it is unknown. */
  total: number | undefined;
}

export interface DownloadOptions {
  /** A download that is silent for so long counts as dropped. Default: 30000. */
  stallMs?: number | undefined;
  /** How often in a row a dropped download is taken up without getting further. Default: 3. */
  retries?: number | undefined;
}
