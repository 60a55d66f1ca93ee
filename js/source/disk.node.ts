import { constants, createReadStream, openAsBlob } from "node:fs";
import { access, open, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { ignore } from "../util/abort.ts";
import { GIB, MIB } from "../util/bytes.ts";
import type { Opened } from "./kinds.ts";

const READ_BYTES = 2 * MIB;

/** `openAsBlob` takes a file's size modulo this. */
const NATIVE_BLOB_LIMIT = 4 * GIB;

export async function streamFile(url: URL): Promise<Opened> {
  const file = await open(new URL(url.href));
  const close = (): void => void file.close().catch(ignore);
  const stats = await file.stat().catch((error) => {
    close();
    throw error;
  });
  const size = stats.isFile() ? stats.size : undefined;
  return {
    size,
    async next() {
      const piece = new Uint8Array(Math.min(size || READ_BYTES, READ_BYTES));
      const { bytesRead } = await file.read(piece, 0, piece.length, null);
      return bytesRead > 0 ? piece.subarray(0, bytesRead) : undefined;
    },
    close,
  };
}

export async function openOnDisk(url: URL): Promise<Blob | undefined> {
  const path = new URL(url.href);
  const stats = await stat(path);
  if (!stats.isFile()) return undefined;
  await access(path, constants.R_OK);
  return stats.size < NATIVE_BLOB_LIMIT ? openAsBlob(path) : largeFileRange(path, 0, stats.size);
}

/** A range of a file too large for `openAsBlob`, as ceremony files are from power 22. */
function largeFileRange(path: string | URL, offset: number, size: number): Blob {
  if (size <= 0) return new Blob([]);
  const clamp = (index: number) => (index < 0 ? Math.max(size + index, 0) : Math.min(index, size));
  const range = { start: offset, end: offset + size - 1, highWaterMark: MIB };
  const stream = () => Readable.toWeb(createReadStream(path, range)) as ReadableStream<Uint8Array>;
  const arrayBuffer = () => new Response(stream()).arrayBuffer();
  return Object.assign(Object.defineProperty(new Blob([]), "size", { value: size }), {
    stream,
    arrayBuffer,
    bytes: async () => new Uint8Array(await arrayBuffer()),
    text: () => new Response(stream()).text(),
    slice: (start = 0, end = size) => largeFileRange(path, offset + clamp(start), clamp(end) - clamp(start)),
  });
}
