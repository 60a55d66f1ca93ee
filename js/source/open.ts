/** Reading a source from its start to its end. */
import { badOption, MsmError, messageOf } from "../errors.ts";
import { requireGlobals } from "../platform/globals.ts";
import type { Section } from "../types.ts";
import { abortable, ignore } from "../util/abort.ts";
import { asBytes, type Bytes, classOf, concat, MIB } from "../util/bytes.ts";
import { readBlob, type Sliceable, sliceBlob } from "./blob.ts";
import { openOnDisk, streamFile } from "./disk.browser.ts";
import {
  type Chunks,
  discard,
  isBlob,
  isChunks,
  isResponse,
  isStream,
  isUrl,
  nameOf,
  type Opened,
} from "./kinds.ts";

const BLOB_PIECE_BYTES = 2 * MIB;

/** Every wait on the result ends when `signal` aborts. A failure to read is `LOAD_FAILED`. */
export async function openSource(source: unknown, signal?: AbortSignal): Promise<Opened> {
  const opening = open(source, signal);
  const opened = await reading(source, opening, signal).catch((error) => {
    opening.then((late) => late.close(), ignore);
    throw error;
  });
  return { ...opened, next: () => reading(source, opened.next(), signal) };
}

/** Waits for a read of `source`, and gives its failure a code. */
export async function reading<T>(source: unknown, read: Promise<T>, signal?: AbortSignal): Promise<T> {
  try {
    return await (signal ? abortable(read, signal) : read);
  } catch (cause) {
    signal?.throwIfAborted();
    // One of our own streams, from exportTable, may be the source.
    if (cause instanceof MsmError) throw cause;
    throw loadFailed(source, cause);
  }
}

export function loadFailed(source: unknown, cause: unknown): MsmError {
  return new MsmError("LOAD_FAILED", `Could not read ${nameOf(source)}: ${messageOf(cause)}.`, { cause });
}

/** The content of a source that can be read again where it is. */
export async function inPlace(source: unknown, signal?: AbortSignal): Promise<Section | undefined> {
  if (isBlob(source)) return source;
  const isOnDisk = isUrl(source) && source.protocol === "file:";
  return isOnDisk && openOnDisk ? reading(source, openOnDisk(source), signal) : asBytes(source);
}

/** Closes `opened` however the loop over it ends. */
export async function* piecesOf(opened: Opened): AsyncGenerator<Uint8Array, undefined> {
  try {
    for (let piece = await opened.next(); piece; piece = await opened.next()) yield piece;
  } finally {
    opened.close();
  }
}

export async function readAll(opened: Opened): Promise<Bytes> {
  const pieces: Uint8Array[] = [];
  for await (const piece of piecesOf(opened)) pieces.push(piece);
  return concat(pieces);
}

async function open(source: unknown, signal: AbortSignal | undefined): Promise<Opened> {
  if (isBlob(source)) return openBlob(source);
  if (isStream(source)) return openStream(source);
  if (isResponse(source)) return openResponse(source, signal);
  if (isChunks(source)) return openChunks(source);
  if (!isUrl(source)) return openBytes(asBytes(source) as Uint8Array);
  if (source.protocol === "file:" && streamFile) return streamFile(source);
  requireGlobals(["fetch"], "Pass the bytes in place of their URL.");
  return openResponse(await fetch(source.href, { signal: signal ?? null }), signal);
}

function openBytes(bytes: Uint8Array): Opened {
  const pieces = [bytes];
  return { size: bytes.length, next: async () => pieces.pop(), close: ignore };
}

function openBlob(blob: Sliceable): Opened {
  let at = 0;
  return {
    size: blob.size,
    async next() {
      if (at >= blob.size) return undefined;
      at += BLOB_PIECE_BYTES;
      return readBlob(sliceBlob(blob, at - BLOB_PIECE_BYTES, at));
    },
    close: ignore,
  };
}

function openStream(stream: ReadableStream): Opened {
  const reader = stream.getReader();
  return { next: () => reader.read().then(copyChunk), close: () => void reader.cancel().catch(ignore) };
}

function openChunks(chunks: Chunks): Opened {
  if (chunks.readableDidRead) throw new Error("it has been read already");
  const iterator = chunks[Symbol.asyncIterator]();
  return {
    next: async () => copyChunk(await iterator.next()),
    close() {
      discard(chunks);
      Promise.resolve(iterator.return?.()).catch(ignore);
    },
  };
}

/** A stream may refill a chunk's buffer as soon as it is asked for the next. */
function copyChunk({ done, value }: { done?: boolean | undefined; value?: unknown }): Uint8Array | undefined {
  if (done) return undefined;
  const chunk = asBytes(value);
  if (!chunk) throw badOption(`A stream must yield Uint8Array chunks, not ${classOf(value)}.`);
  return chunk.slice();
}

export async function openResponse(response: Response, signal?: AbortSignal): Promise<Opened> {
  if (!response.ok) {
    discard(response);
    throw new Error(`the server answered ${response.status}`);
  }
  if (response.bodyUsed) throw new Error("its body has been read already");
  const { body } = response;
  if (!isStream(body) && !isChunks(body)) return openBytes(new Uint8Array(await response.arrayBuffer()));
  const announced = announcedBy(response);
  // Another origin's Content-Encoding is hidden, and a response made by hand may carry any headers.
  const isCertain = response.type === "basic";
  return { ...(await open(body, signal)), announced, size: isCertain ? announced : undefined };
}

export function announcedBy({ headers }: Response): number | undefined {
  const length = headers?.get("content-length") ?? "";
  return /^\d+$/.test(length) && !headers.has("content-encoding") ? Number(length) : undefined;
}
