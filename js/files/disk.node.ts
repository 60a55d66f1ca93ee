import { constants, createReadStream, openAsBlob } from "node:fs";
import { access, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { GIB, MIB } from "../util/bytes.ts";

/** `openAsBlob` takes a file's size modulo this. */
const NATIVE_BLOB_LIMIT = 4 * GIB;

/** A file on disk as a `Blob`, without reading it. */
export async function openPath(path: string | URL): Promise<Blob> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error("it is not a regular file");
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
