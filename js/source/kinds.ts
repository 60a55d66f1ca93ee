/**
 * What may be a source. Each kind is known by its shape, so those of another realm or a polyfill pass too.
 * Naming the globals would also make Node load its whole HTTP client.
 */
import { badOption } from "../errors.ts";
import { ignore } from "../util/abort.ts";
import { asBytes, classOf } from "../util/bytes.ts";
import type { Sliceable } from "./blob.ts";

/** What a Node stream has beside its iterator. */
export interface Chunks extends AsyncIterable<unknown> {
  readableDidRead?: boolean;
  on?(event: "error", listener: () => void): unknown;
  destroy?(): unknown;
}

/** Bytes that arrive in pieces. A piece stays as it is once it has been handed out. */
export interface Opened {
  /** The number of bytes, where that is certain. */
  size?: number | undefined;
  /** The number that a server announces. Compression in transit makes it too small. */
  announced?: number | undefined;
  /** The next piece, or `undefined` at the end. */
  next(): Promise<Uint8Array | undefined>;
  close(): void;
}

const has = (value: unknown, member: PropertyKey, type = "function"): boolean =>
  typeof (value as Record<PropertyKey, unknown> | undefined)?.[member] === type;

export const isUrl = (value: unknown): value is URL =>
  has(value, "href", "string") && has(value, "protocol", "string");
export const isResponse = (value: unknown): value is Response =>
  has(value, "ok", "boolean") && has(value, "arrayBuffer");
export const isBlob = (value: unknown): value is Sliceable =>
  has(value, "size", "number") && has(value, "slice");
export const isStream = (value: unknown): value is ReadableStream => has(value, "getReader");
export const isChunks = (value: unknown): value is Chunks => has(value, Symbol.asyncIterator);

export function isDownload(source: unknown): source is URL | Response {
  return /^https?:/.test(isUrl(source) ? source.href : isResponse(source) ? source.url : "");
}

/** Whether a source can be read a second time. */
export function isRepeatable(source: unknown): boolean {
  return isUrl(source) || sizeAtHand(source) !== undefined;
}

/**
 * Takes over a source, or a list of them, that will be read after its call has returned. It refuses
 * nothing, so it comes before any check. Lists and URLs are copied, and bytes are not.
 */
export function adopt<T>(given: T): T {
  if (Array.isArray(given)) return Array.from(given, adoptOne) as T;
  return adoptOne(given) as T;
}

function adoptOne(source: unknown): unknown {
  const stream = isResponse(source) ? source.body : source;
  // A Node stream that fails with nobody listening ends the process. Reading it still reports the failure.
  if (isChunks(stream)) stream.on?.("error", ignore);
  return isUrl(source) ? { href: source.href, protocol: source.protocol } : source;
}

export function checkSource(value: unknown, name: string): void {
  if ([asBytes, isBlob, isUrl, isResponse, isStream, isChunks].some((is) => is(value))) return;
  const fix = typeof value === "string" ? " For a location, pass new URL(...)." : "";
  throw badOption(
    `${name} must be a Uint8Array, ArrayBuffer, Blob, Response, stream or URL, not ${classOf(value)}.${fix}`,
  );
}

/** The size of a source that need not be opened to tell it. */
export function sizeAtHand(source: unknown): number | undefined {
  return isBlob(source) ? source.size : asBytes(source)?.length;
}

/** For messages. */
export function nameOf(source: unknown): string {
  if (typeof source === "string") return source;
  return isUrl(source) ? source.href : (isResponse(source) && source.url) || "the source";
}

/** Lets go of a source that will not be read, so that its connection closes. */
export function discard(source: unknown): void {
  const stream = isResponse(source) ? source.body : source;
  if (isStream(stream) && !stream.locked) stream.cancel().catch(ignore);
  else if (isChunks(stream)) stream.destroy?.();
}
