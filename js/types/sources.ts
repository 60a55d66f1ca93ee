/** Where bytes come from. */

/** A Node stream is an `AsyncIterable`. */
export type Source =
  Uint8Array | ArrayBuffer | Blob | Response | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | URL;
/** A source, or a location: a path in Node, and a URL in a browser. */
export type FileSource = Source | string;
/** Part of a file: a view of the bytes that were given, or else a `Blob` that is read when used. */
export type Section = Uint8Array | Blob;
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
