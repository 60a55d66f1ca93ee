/** Tables and keys in the browser's Cache Storage. Storage that is missing, full or stuck is never an error. */
import { abortable, ignore, withTimeout } from "../util/abort.ts";

const CACHE_NAME = "msm-wasm-tables";
/** Keys must be http(s) URLs, even in an extension. This host cannot exist, and is never contacted. */
const KEY_PREFIX = "https://msm-wasm.invalid/";
const STORAGE_TIMEOUT_MS = 10_000;

export interface CacheEntry {
  stored: Response | undefined;
  drop(): Promise<unknown>;
  /** `undefined` where nothing can be streamed into the cache. */
  write(): CacheWriter | undefined;
}

/** Streams a file into the cache. It appears there only on `commit`. */
export interface CacheWriter {
  add(bytes: Uint8Array): Promise<unknown>;
  commit(): Promise<unknown>;
  abandon(): void;
}

/** Resolves to `undefined` if `work` fails or hangs. */
function bestEffort<T>(work: () => Promise<T>): Promise<T | undefined> {
  const bounded = withTimeout(undefined, STORAGE_TIMEOUT_MS, ignore, (signal) => abortable(work(), signal));
  return bounded.catch(() => undefined);
}

/** Removes every table and proving key that `cache: true` has stored for this origin. */
export async function clearCache(): Promise<void> {
  await bestEffort(() => caches.delete(CACHE_NAME));
}

export function openCacheEntry(integrity: string): Promise<CacheEntry | undefined> {
  return bestEffort(async () => {
    const cache = await caches.open(CACHE_NAME);
    const key = KEY_PREFIX + encodeURIComponent(integrity);
    return {
      stored: await cache.match(key),
      drop: () => bestEffort(() => cache.delete(key)),
      write: () => globalThis.TransformStream && createWriter((response) => cache.put(key, response)),
    };
  });
}

function createWriter(put: (response: Response) => Promise<void>): CacheWriter {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  let isOpen = true;
  let onRefused: () => void = ignore;
  const abandon = (): void => {
    if (isOpen) writer.abort().catch(ignore);
    isOpen = false;
    onRefused();
  };
  const putting = (async () => put(new Response(readable)))().catch(abandon);
  // A store that has refused the file may leave a write waiting for ever.
  const perform = async (step: () => Promise<unknown>): Promise<void> => {
    if (!isOpen) return;
    const refused = new Promise<void>((resolve) => {
      onRefused = resolve;
    });
    const isDone = await bestEffort(() => Promise.race([step(), refused]).then(() => true));
    if (!isDone) abandon();
  };
  return {
    add: (bytes) => perform(() => writer.write(bytes.slice())),
    commit: () => perform(() => Promise.all([writer.close(), putting])),
    abandon,
  };
}
