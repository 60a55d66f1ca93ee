import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { ignore } from "../util/abort.ts";
import { asBytes, MIB } from "../util/bytes.ts";
import type { Opened } from "./kinds.ts";
import { piecesOf } from "./open.ts";

/** Unpacks gzip as far as the result is read. `DecompressionStream` would do so in far smaller steps. */
export async function* inflate(packed: Pick<Opened, "next">): AsyncIterable<Uint8Array> {
  const output = pipeline(piecesOf({ ...packed, close: ignore }), createGunzip({ chunkSize: MIB }), ignore);
  // The `slice` of a Buffer makes no copy.
  for await (const buffer of output) yield asBytes(buffer) as Uint8Array;
}
