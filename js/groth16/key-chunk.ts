/** One source of a key, which is fetched at most once and can then be read again and again. */
import { badFile } from "../errors.ts";
import { type CacheEntry, openCacheEntry } from "../source/cache.ts";
import { bytesOf, inPlace, join, type Kept, type Section, sizeOf, sliceOf } from "../source/file.ts";
import { mismatch, type Sha256 } from "../source/integrity.ts";
import { discard } from "../source/kinds.ts";
import { openSource, piecesOf } from "../source/open.ts";
import { Reader } from "../source/reader.ts";
import { abortable } from "../util/abort.ts";
import { MIB } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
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
  #isFromCache = false;
  #isVerified = false;

  constructor(source: unknown, settings: ChunkSettings) {
    this.#source = source;
    this.#settings = settings;
  }

  /** `keep` stores bytes that come only once. */
  async fetch(keep: (pieces: AsyncIterable<Uint8Array>) => Promise<Kept>, report: Report): Promise<Section> {
    const { signal } = this.#settings;
    this.#content ??= (await this.#fromCache()) ?? (await inPlace(this.#source, signal));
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
    if (!integrity || this.#isVerified) return;
    const content = join([this.#content as Section], name);
    const copy = this.#isFromCache ? undefined : this.#entry?.write();
    const hash = newHash();
    try {
      const add = async (start: number, end: number): Promise<void> => {
        const piece = await bytesOf(sliceOf(content, start, end), signal);
        await abortable(Promise.all([hash.add(piece), copy?.add(piece)]), signal);
        report(end / sizeOf(content));
      };
      await inPieces(sizeOf(content), HASHED_AT_ONCE, add, signal);
      const problem = mismatch(integrity, (await hash.add(new Uint8Array())).sha256);
      if (problem) throw badFile(`${name} ${problem}`);
      await abortable(copy?.commit(), signal);
      this.#isVerified = true;
    } finally {
      hash.free();
      copy?.abandon();
    }
  }

  /** Drops a stored copy that may be damaged, so that `fetch` goes to the source. Says whether it did. */
  async distrustCache(): Promise<boolean> {
    if (!this.#isFromCache || this.#isVerified) return false;
    this.#isFromCache = false;
    this.#content = undefined;
    await abortable(this.#entry?.drop(), this.#settings.signal);
    return true;
  }

  /** Closes the connection of a source that was not needed. */
  release(): void {
    discard(this.#source);
  }

  /** The cache is asked only once. An entry that cannot be read counts as none. */
  async #fromCache(): Promise<Blob | undefined> {
    const { cache, integrity, signal } = this.#settings;
    if (!cache || !integrity || this.#entry) return undefined;
    this.#entry = await abortable(openCacheEntry(integrity), signal);
    const stored = await abortable(
      this.#entry?.stored?.blob().catch(() => undefined),
      signal,
    );
    this.#isFromCache = stored !== undefined;
    return stored;
  }
}
