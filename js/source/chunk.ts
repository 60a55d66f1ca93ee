/** One source of a file, read once: from the cache, from where it lies, or from its server. */
import { hasCode, MsmError } from "../errors.ts";
import type { Section } from "../types.ts";
import { abortable } from "../util/abort.ts";
import { MIB } from "../util/bytes.ts";
import { breathe } from "../util/pace.ts";
import type { Backlog, NewHash } from "./backlog.ts";
import { dropEntry, findEntry, STORAGE_TIMEOUT_MS, writeEntry } from "./cache.ts";
import { DEFAULT_RETRIES, Download, type DownloadSettings } from "./download.ts";
import { mishapOf } from "./identify.ts";
import { isDownload, isRepeatable, type Opened, sizeAtHand } from "./kinds.ts";
import type { Meter } from "./meter.ts";
import { inPlace, loadFailed, openSource } from "./open.ts";
import { MATCHES_UNPACKED, Pin } from "./pin.ts";
import { readAhead } from "./read-ahead.ts";
import { inTurns, Reader } from "./reader.ts";

const HEAD_BYTES = 32;
const HASHED_AT_ONCE = 2 * MIB;
/** By then the reader has seen the file's header, which may tell it what engine to hash on. */
const UNHASHED_BYTES = MIB;
/** The entry that was there, and the one that replaced it. */
const MOST_DAMAGED_ENTRIES = 2;

/** A source, with what earlier readings have learnt of it. */
export interface Origin {
  source: unknown;
  /** For messages. */
  name: string;
  integrity: string | undefined;
  damagedEntries: number;
  restarts: number;
  lastLength?: number;
  avoidsRange: boolean;
  revalidates?: boolean;
  isSpent: boolean;
}

/** What the chunks of one reading share. */
export interface Context extends Pick<DownloadSettings, "stallMs" | "retries" | "onResponse"> {
  cache: boolean | undefined;
  newHash: NewHash;
  backlog: Backlog;
  meter: Meter;
  controller: AbortController;
  /** Says that the download of the chunk at `index` is complete. */
  onDownloaded(index: number): void;
}

interface Found {
  stored?: Response | undefined;
  section?: Section | undefined;
}

export class Chunk implements Pick<Opened, "size" | "announced" | "next"> {
  size: number | undefined;
  announced: number | undefined;
  /** The first bytes, once it is open. */
  head: Uint8Array = new Uint8Array();
  isBegun = false;
  isFromCache = false;
  isDownloaded = false;
  /** Set once there is nothing more to hash. It rejects if the chunk is another than was pinned. */
  verdict: Promise<void> | undefined;
  mismatch: MsmError | undefined;
  #index: number;
  #origin: Origin;
  #context: Context;
  #finding: Promise<Found> | undefined;
  #opening: Promise<Reader> | undefined;
  #opened: Opened | undefined;
  #download: Download | undefined;
  #pin: Pin | undefined;
  #isGzip = false;
  #hasFailed = false;
  #hasEnded = false;

  constructor(index: number, origin: Origin, context: Context) {
    this.#index = index;
    this.#origin = origin;
    this.#context = context;
    this.size = sizeAtHand(origin.source);
  }

  /** Its content, if it is read from where it lies. */
  async section(): Promise<Section | undefined> {
    return (await this.#find()).section;
  }

  open(): Promise<Reader> {
    this.#opening ??= this.#open().catch((error) => this.#fail(error));
    return this.#opening;
  }

  /** The bytes as they are given. Their end does not wait for the hash. */
  readonly next = inTurns(async () => {
    const { backlog, controller } = this.#context;
    this.isBegun = true;
    const reader = await this.open();
    if (this.isDownloaded) this.#context.onDownloaded(this.#index);
    if (reader.position >= UNHASHED_BYTES) backlog.start();
    if (this.#pin) await abortable(backlog.room(), controller.signal);
    controller.signal.throwIfAborted();
    const piece = await reader.next(this.#pin && HASHED_AT_ONCE).catch((error) => this.#fail(error));
    // A download counts its bytes as they arrive.
    if (!this.#download) this.#note(piece, reader.position);
    if (piece) {
      this.#pin?.add(piece);
      // A stream that never waits must not starve the event loop, and with it an abort.
      if (this.size === undefined) await breathe();
      return piece;
    }
    this.#hasEnded = true;
    this.#opened?.close();
    this.#pin?.end();
    if (!this.#isGzip) this.judge();
    return undefined;
  });

  /** Before the first piece: says that it starts a gzip file, whose reader will call `judge`. */
  async expectUnpacked(): Promise<void> {
    const { integrity = "" } = this.#origin;
    this.#isGzip = true;
    if (!this.isFromCache) this.#pin?.expectUnpacked();
    else this.#pin?.expectUnpacked((await findEntry(integrity, MATCHES_UNPACKED)) ? "unpacked" : "given");
  }

  addUnpacked(piece: Uint8Array | undefined): void {
    if (piece) this.#pin?.addUnpacked(piece);
    else this.#pin?.endUnpacked();
  }

  /** At its end: whether its gzip data may go on in the next chunk. Only a hash as given allows that. */
  async mayGoOn(): Promise<boolean> {
    return !(await this.#pin?.mismatch());
  }

  /** For progress, where the file's own header knows better than its server. */
  expect(size: { total: number } | { estimate: number }): void {
    if (this.size === undefined && !this.isDownloaded) this.#context.meter.update(this.#index, size);
  }

  /** A mismatch ends the whole reading. */
  judge(): void {
    const pin = this.#pin;
    const decide = async (): Promise<void> => {
      const problem = await pin?.mismatch().finally(() => pin.close());
      if (!problem) return;
      const mishap = mishapOf(this.head);
      this.mismatch = new MsmError(
        "BAD_FILE",
        `${this.#origin.name} ${problem}${mishap ? `: it is ${mishap}` : ""}.`,
      );
      throw this.mismatch;
    };
    this.verdict ??= decide();
    this.verdict.catch((error) => this.#context.controller.abort(error));
  }

  /** After a failure: whether to read the file again, which then goes another way. */
  async callsForRestart(error: unknown): Promise<boolean> {
    const origin = this.#origin;
    if (this.isFromCache) {
      if (!this.mismatch && !this.#hasFailed) return false;
      origin.damagedEntries++;
      await dropEntry(origin.integrity as string);
      return true;
    }
    const mayTryAgain = (): boolean => origin.restarts++ < (this.#context.retries ?? DEFAULT_RETRIES);
    if (this.#download?.hasChanged) return mayTryAgain();
    const isFaulty = origin.integrity ? this.mismatch : hasCode(error, "BAD_FILE", "BAD_TABLE", "BAD_LENGTH");
    // The server may have the right file by now, which the browser would not notice until its copy expires.
    if (isFaulty && this.#download?.mayBeStale) {
      origin.revalidates = true;
      return true;
    }
    if (!isFaulty || !this.#hasEnded) return false;
    // Only the hash can tell that the rest came from another file.
    if (this.mismatch && this.#download?.hasUsedRange) {
      origin.avoidsRange = true;
      return true;
    }
    // Firefox takes a cut under Content-Encoding for the end. A file that ends there twice does end there.
    const length = this.#download?.unvouchedLength;
    if (length === undefined || length === origin.lastLength) return false;
    origin.lastLength = length;
    return mayTryAgain();
  }

  close(): void {
    this.#opened?.close();
    this.#download?.close();
    this.#pin?.close();
  }

  #fail(error: unknown): never {
    this.#hasFailed ||= !this.#context.controller.signal.aborted;
    throw error;
  }

  #find(): Promise<Found> {
    const { source, integrity, damagedEntries } = this.#origin;
    const { cache, controller } = this.#context;
    this.#finding ??= (async () => {
      const mayBeStored = cache && integrity && damagedEntries < MOST_DAMAGED_ENTRIES;
      const stored = mayBeStored ? await abortable(findEntry(integrity), controller.signal) : undefined;
      return stored ? { stored } : { section: await inPlace(source, controller.signal) };
    })();
    return this.#finding;
  }

  async #open(): Promise<Reader> {
    const { integrity } = this.#origin;
    const { cache, backlog, newHash, meter, controller } = this.#context;
    const opened = await this.#openBytes();
    this.#opened = opened;
    if (controller.signal.aborted) opened.close();
    controller.signal.throwIfAborted();
    ({ size: this.size, announced: this.announced } = opened);
    const length = opened.size ?? opened.announced;
    meter.update(this.#index, { total: length });
    if (integrity) {
      const copy = cache && !this.isFromCache ? writeEntry(integrity, { length }) : undefined;
      this.#pin = new Pin(integrity, backlog, newHash, copy);
    }
    const reader = new Reader(opened);
    this.head = (await reader.peek(HEAD_BYTES)).slice();
    return reader;
  }

  async #openBytes(): Promise<Opened> {
    const origin = this.#origin;
    const { source, integrity, avoidsRange, revalidates = false } = origin;
    const { stallMs, retries, onResponse, meter, controller } = this.#context;
    const { signal } = controller;
    const { stored, section } = await this.#find();
    if (section) return openSource(section, signal);
    if (stored) {
      this.isFromCache = true;
      this.#download = new Download(stored, { stallMs: STORAGE_TIMEOUT_MS, signal });
    } else {
      if (origin.isSpent) throw loadFailed(source, "it is needed a second time, and can be read only once");
      origin.isSpent = !isRepeatable(source);
      if (!isDownload(source)) return openSource(source, signal);
      meter.update(this.#index, { isDownloading: true });
      this.#download = new Download(source, {
        stallMs,
        retries,
        onResponse,
        signal,
        avoidsRange,
        revalidates,
        isPinned: !!integrity,
      });
    }
    let loaded = 0;
    return readAhead(await this.#download.open(), (piece) => {
      loaded += piece?.length ?? 0;
      this.#note(piece, loaded);
      this.isDownloaded = !piece;
      if (!piece && this.isBegun) this.#context.onDownloaded(this.#index);
    });
  }

  #note(piece: Uint8Array | undefined, loaded: number): void {
    this.#context.meter.update(this.#index, piece ? { loaded } : { total: loaded, isDownloading: false });
  }
}
