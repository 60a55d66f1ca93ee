import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { ignore } from "../util/abort.ts";
import { MIB } from "../util/bytes.ts";
import type { Opened } from "./kinds.ts";
import { piecesOf } from "./open.ts";

/** Unpacks gzip as far as the result is read. `DecompressionStream` would do so in far smaller steps. */
export function inflate(packed: Pick<Opened, "next">): AsyncIterable<Uint8Array> {
  return pipeline(piecesOf({ ...packed, close: ignore }), createGunzip({ chunkSize: MIB }), ignore);
}
