/** What was derived from a cached file, and is kept and dropped with it. It is not pinned: its reader checks it. */
import { type CacheWriter, findEntry, STORAGE_TIMEOUT_MS, writeEntry } from "./cache.ts";
import { Download } from "./download.ts";
import type { Opened } from "./kinds.ts";
import { readAhead } from "./read-ahead.ts";

/** A read that fails or hangs is `LOAD_FAILED`. */
export async function readCompanion(
  integrity: string,
  name: string,
  signal: AbortSignal,
): Promise<Opened | undefined> {
  const stored = await findEntry(integrity, name);
  const download = stored && new Download(stored, { stallMs: STORAGE_TIMEOUT_MS, signal });
  return download?.open().then(readAhead, () => void download.close());
}

/** Commit it only once its file has matched. */
export function writeCompanion(integrity: string, name: string): CacheWriter | undefined {
  return writeEntry(integrity, { companion: name });
}
