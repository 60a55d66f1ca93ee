import { MsmError, messageOf } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import type { Opened } from "../platform/platform.ts";
import { abortable, ignore } from "../util/abort.ts";
import { asBytes, classOf, concat, MIB } from "../util/bytes.ts";

const BLOB_PIECE_BYTES = 2 * MIB;

// These avoid naming the globals, whose first use makes Node load its whole HTTP client.
export const isUrl = (value: unknown): value is URL => classOf(value) === "URL";
export const isResponse = (value: unknown): value is Response => classOf(value) === "Response";
const isBlob = (value: unknown): value is Blob => ["Blob", "File"].includes(classOf(value));
const isStream = (value: unknown): value is ReadableStream => classOf(value) === "ReadableStream";

export function checkSource(value: unknown, name: string): void {
  if (asBytes(value) || isBlob(value) || isUrl(value) || isResponse(value) || isStream(value)) return;
  const fix = typeof value === "string" ? " For a location, pass new URL(...)." : "";
  throw new MsmError(
    "BAD_OPTION",
    `${name} must be a Uint8Array, ArrayBuffer, Blob, Response, ReadableStream or URL, not ${classOf(value)}.${fix}`,
  );
}

/** The size of a source that need not be opened to tell it. */
export function sizeAtHand(source: unknown): number | undefined {
  return isBlob(source) ? source.size : asBytes(source)?.length;
}

/** Lets go of a source that will not be read, so that its connection closes. */
export function discard(source: unknown): void {
  const stream = isResponse(source) ? source.body : source;
  if (isStream(stream) && !stream.locked) stream.cancel().catch(ignore);
}

/** Every wait on the result ends when `signal` aborts. A failure to read is `LOAD_FAILED`. */
export async function openSource(source: unknown, signal: AbortSignal): Promise<Opened> {
  const name = isUrl(source) ? source.href : (isResponse(source) && source.url) || "the source";
  const guard = async <T>(reading: Promise<T>): Promise<T> => {
    try {
      return await abortable(reading, signal);
    } catch (cause) {
      signal.throwIfAborted();
      // One of our own streams, from exportTable, may be the source.
      if (cause instanceof MsmError) throw cause;
      throw new MsmError("LOAD_FAILED", `Could not read ${name}: ${messageOf(cause)}.`, { cause });
    }
  };
  const opening = open(source, signal);
  const opened = await guard(opening).catch((error) => {
    opening.then((late) => late.close(), ignore);
    throw error;
  });
  return { ...opened, next: () => guard(opened.next()) };
}

export async function readAll(opened: Opened): Promise<Uint8Array> {
  try {
    const pieces: Uint8Array[] = [];
    for (let piece = await opened.next(); piece; piece = await opened.next()) pieces.push(piece);
    return concat(pieces);
  } finally {
    opened.close();
  }
}

async function open(source: unknown, signal: AbortSignal): Promise<Opened> {
  if (isBlob(source)) return openBlob(source);
  if (isStream(source)) return openStream(source);
  if (isResponse(source)) return openResponse(source);
  if (!isUrl(source)) return openBytes(asBytes(source) as Uint8Array);
  if (source.protocol === "file:" && platform.openFile) return platform.openFile(source);
  return openResponse(await fetch(source, { signal }));
}

function openBytes(bytes: Uint8Array): Opened {
  const pieces = [bytes];
  return { size: bytes.length, next: async () => pieces.pop(), close: ignore };
}

function openBlob(blob: Blob): Opened {
  let at = 0;
  return {
    size: blob.size,
    async next() {
      if (at >= blob.size) return undefined;
      const piece = blob.slice(at, Math.min(at + BLOB_PIECE_BYTES, blob.size));
      at += BLOB_PIECE_BYTES;
      return new Uint8Array(await piece.arrayBuffer());
    },
    close: ignore,
  };
}

function openStream(stream: ReadableStream): Opened {
  const reader = stream.getReader();
  return {
    async next() {
      const { done, value } = await reader.read();
      const piece = asBytes(value);
      if (done || piece) return piece;
      throw new MsmError("BAD_OPTION", `A stream must yield Uint8Array chunks, not ${classOf(value)}.`);
    },
    close: () => void reader.cancel().catch(ignore),
  };
}

function openResponse(response: Response): Opened {
  if (!response.ok) {
    discard(response);
    throw new Error(`the server answered ${response.status}`);
  }
  if (response.bodyUsed) throw new Error("its body has been read already");
  if (!response.body) return openBytes(new Uint8Array());
  const length = response.headers.get("content-length") ?? "";
  const isEncoded = response.headers.has("content-encoding");
  const announced = /^\d+$/.test(length) && !isEncoded ? Number(length) : undefined;
  // Another origin's Content-Encoding is hidden, and a response made by hand may carry any headers.
  const isCertain = response.type === "basic";
  return { ...openStream(response.body), announced, size: isCertain ? announced : undefined };
}
