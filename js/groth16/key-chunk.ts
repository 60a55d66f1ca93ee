/** One source of a key, which is fetched at most once and can then be read again and again. */
import { badFile } from "../errors.ts";
import { type CacheEntry, openCacheEntry } from "../source/cache.ts";
import { inPlace, type Kept, type Section, sizeOf } from "../source/file.ts";
import { mismatch, type Sha256 } from "../source/integrity.ts";
import { discard } from "../source/kinds.ts";
import { openSource, piecesOf, reading } from "../source/open.ts";
import { Reader } from "../source/reader.ts";
import { abortable, ignore } from "../util/abort.ts";
import { MIB } from "../util/bytes.ts";
import { breathe } from "../util/pace.ts";
import { between, type Report } from "../util/progress.ts";

const HASHED_AT_ONCE = 2 * MIB;

export interface ChunkSettings {
  /** For messages. */
  name: string;
  integrity: string | undefined;
  cache: boolean | undefined;
  signal: AbortSignal;
}

export class KeyChunk {
  #source: unknown;
  #settings: ChunkSettings;
  #content: Section | undefined;
  #entry: CacheEntry | undefined;
  /** Whether the content came from the cache, and has yet to pass its check. */
  #isSuspect = false;

  constructor(source: unknown, settings: ChunkSettings) {
    this.#source = source;
    this.#settings = settings;
  }

  /** `keep` stores bytes that come only once. */
  async fetch(keep: (pieces: AsyncIterable<Uint8Array>) => Promise<Kept>, report: Report): Promise<Section> {
    const { signal } = this.#settings;
    this.#content ??= (await this.#fromCache()) ?? (await inPlace(this.#source, false, signal));
    if (!this.#content) {
      const opened = await openSource(this.#source, signal);
      const reader = new Reader(opened, (at) =>
        between(report, 0, at, opened.size ?? opened.announced ?? 0)(1),
      );
      this.#content = (await keep(piecesOf({ ...opened, next: () => reader.next() }))).content;
    }
    report(1);
    return this.#content;
  }

  /** Checks the content against its integrity. Only if it passes does it appear in the cache. */
  async verify(newHash: () => Sha256, report: Report): Promise<void> {
    const { name, integrity, signal } = this.#settings;
    if (!integrity) return;
    const content = this.#content as Section;
    const reader = new Reader(await openSource(content, signal), (at) => report(at / sizeOf(content)));
    const copy = this.#isSuspect ? undefined : this.#entry?.write();
    const hash = newHash();
    try {
      let { sha256 } = await hash.add(new Uint8Array());
      for await (const piece of piecesOf({ next: () => reader.next(HASHED_AT_ONCE), close: ignore })) {
        [{ sha256 }] = await abortable(Promise.all([hash.add(piece), copy?.add(piece), breathe()]), signal);
      }
      const problem = mismatch(integrity, sha256);
      if (problem) throw badFile(`${name} ${problem}`);
      await abortable(copy?.commit(), signal);
      this.#isSuspect = false;
      this.#settings.integrity = undefined;
    } finally {
      hash.free();
      copy?.abandon();
    }
  }

  /** Drops a stored copy that may be damaged, so that `fetch` goes to the source. Says whether it did. */
  async distrustCache(): Promise<boolean> {
    if (!this.#isSuspect) return false;
    this.#isSuspect = false;
    this.#content = undefined;
    await abortable(this.#entry?.drop(), this.#settings.signal);
    return true;
  }

  /** Closes the connection of a source that was not needed. */
  release(): void {
    discard(this.#source);
  }

  async #fromCache(): Promise<Blob | undefined> {
    const { cache, integrity, signal } = this.#settings;
    if (!cache || !integrity || this.#entry) return undefined;
    this.#entry = await abortable(openCacheEntry(integrity), signal);
    const stored = this.#entry?.stored;
    this.#isSuspect = stored !== undefined;
    return stored && reading(stored, stored.blob(), signal);
  }
}
