/** Pinned files in the browser's Cache Storage. Storage that is missing, full or stuck is never an error. */
import { badOption } from "../errors.ts";
import type { Integrity } from "../types.ts";
import { abortable, ignore, withTimeout } from "../util/abort.ts";
import { classOf } from "../util/bytes.ts";
import { isIntegrity } from "./integrity.ts";

const CACHE_NAME = "msm-wasm-tables";
/** Keys must be http(s) URLs, even in an extension. This host cannot exist, and is never contacted. */
const KEY_PREFIX = "https://msm-wasm.invalid/";
export const STORAGE_TIMEOUT_MS = 10_000;

/** Streams an entry into the cache. It appears there only on `commit`. No call fails, and none need be awaited. */
export interface CacheWriter {
  add(bytes: Uint8Array): Promise<void>;
  commit(): Promise<void>;
  abandon(): void;
}

export interface ClearCacheOptions {
  /** The hashes of the files that stay. */
  keep?: Integrity | readonly Integrity[] | undefined;
}

/** Whether `cache: true` has stored the file with this hash, or all the chunks with these. */
export async function isCached(integrity: Integrity): Promise<boolean> {
  const keys = hashesIn(integrity, "integrity").map((hash) => keyOf(hash));
  const stored = await inCache(async (cache) => new Set((await cache.keys()).map(({ url }) => url)));
  return keys.length > 0 && keys.every((key) => stored?.has(key));
}

/** Removes the files that `cache: true` has stored for this origin. */
export async function clearCache(options?: ClearCacheOptions): Promise<void> {
  const kind = classOf(options);
  const isMisspelt = kind === "Object" && Object.keys(options ?? {}).some((name) => name !== "keep");
  if (isMisspelt || kind === "Array" || kind === "String") throw badOption("clearCache takes { keep }.");
  const kept = hashesIn(options?.keep ?? [], "keep").map((hash) => keyOf(hash));
  if (kept.length > 0) await dropWhere((file) => !kept.includes(file));
  else await bestEffort(() => caches.delete(CACHE_NAME));
}

/** A file, or its `companion` of that name. Nothing that is read here has been checked. */
export function findEntry(integrity: string, companion?: string): Promise<Response | undefined> {
  return inCache((cache) => cache.match(keyOf(integrity, companion)));
}

/** Drops a file with its companions. */
export function dropEntry(integrity: string): Promise<unknown> {
  return dropWhere((file) => file === keyOf(integrity));
}

/** `undefined` where nothing can be streamed into the cache. A later reader is told the `length`. */
export function writeEntry(
  integrity: string,
  { companion, length }: { companion?: string; length?: number | undefined } = {},
): CacheWriter | undefined {
  if (!globalThis.TransformStream || !("caches" in globalThis)) return undefined;
  const headers: HeadersInit = length === undefined ? {} : { "Content-Length": String(length) };
  return createWriter(async (body) =>
    (await caches.open(CACHE_NAME)).put(keyOf(integrity, companion), new Response(body, { headers })),
  );
}

function hashesIn(given: unknown, name: string): string[] {
  const hashes = [given].flat(2);
  if (hashes.every(isIntegrity)) return hashes;
  throw badOption(`${name} must be "sha256-" and the base64 of a file's SHA-256, or an array of those.`);
}

function keyOf(integrity: string, companion?: string): string {
  return KEY_PREFIX + encodeURIComponent(integrity) + (companion ? `?${companion}` : "");
}

function dropWhere(isDropped: (file: string) => boolean): Promise<unknown> {
  return inCache(async (cache) => {
    const dropped = (await cache.keys()).filter(({ url }) => isDropped(url.split("?")[0]));
    await Promise.all(dropped.map(({ url }) => cache.delete(url)));
  });
}

function inCache<T>(work: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  return bestEffort(async () => work(await caches.open(CACHE_NAME)));
}

/** Resolves to `undefined` if `work` fails or hangs. */
function bestEffort<T>(work: () => Promise<T>): Promise<T | undefined> {
  const bounded = withTimeout(undefined, STORAGE_TIMEOUT_MS, ignore, (signal) => abortable(work(), signal));
  return bounded.catch(() => undefined);
}

function createWriter(put: (body: ReadableStream) => Promise<void>): CacheWriter {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  // A store that has refused the file may leave a write waiting for ever.
  const refusal = new AbortController();
  const abandon = (): void => {
    writer.abort().catch(ignore);
    refusal.abort();
  };
  const putting = put(readable).catch(abandon);
  let last = Promise.resolve();
  const perform = (step: () => Promise<unknown>): Promise<void> => {
    last = last.then(async () => {
      if (refusal.signal.aborted) return;
      if (!(await bestEffort(() => abortable(step(), refusal.signal).then(() => true)))) abandon();
    });
    return last;
  };
  return {
    add(bytes) {
      const copy = bytes.slice();
      return perform(() => writer.write(copy));
    },
    commit: () => perform(() => Promise.all([writer.close(), putting])),
    abandon,
  };
}
