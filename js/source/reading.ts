/** Reading the sources of a file in their order, and again from the start where that will help. */
import { hasCode, MsmError } from "../errors.ts";
import type { Integrity } from "../types.ts";
import { abortable, ignore, withController } from "../util/abort.ts";
import { Backlog, type NewHash } from "./backlog.ts";
import { Chunk, type Origin } from "./chunk.ts";
import type { DownloadSettings } from "./download.ts";
import { hashesFor } from "./integrity.ts";
import { discard, isRepeatable, sizeAtHand } from "./kinds.ts";
import { Meter, type OnArrival } from "./meter.ts";

export interface ReadingOptions extends Pick<DownloadSettings, "stallMs" | "retries" | "onResponse"> {
  /** What a message calls the source at `index`. */
  nameOf(index: number): string;
  integrity?: Integrity | undefined;
  cache?: boolean | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: OnArrival | undefined;
  /**
   * Needed with `integrity`. It is first called when the consumer has taken a megabyte, reached the end of a
   * chunk or failed. It may take its time, but must not wait for the consumer.
   */
  newHash?: NewHash | undefined;
  /** Gets each wait for the sources that the consumer has not asked for. */
  awaitInput?: (<T>(input: Promise<T>) => Promise<T>) | undefined;
}

/** Resolves to what `consume` gives once every pinned chunk has matched. It lets go of the sources. */
export async function readChunks<T>(
  sources: readonly unknown[],
  options: ReadingOptions,
  consume: (reading: Reading) => Promise<T>,
): Promise<T> {
  try {
    const hashes = hashesFor(sources.length, options.integrity);
    const history = { damagedEntries: 0, restarts: 0, avoidsRange: false, isSpent: false };
    const origins = sources.map((source, i) => ({
      source,
      name: options.nameOf(i),
      integrity: hashes[i],
      ...history,
    }));
    for (;;) {
      const outcome = await withController([options.signal], (controller) =>
        new Reading(origins, options, controller).run(consume),
      );
      if (outcome) return outcome.value;
    }
  } finally {
    sources.forEach(discard);
  }
}

/** One pass over the chunks. */
export class Reading {
  readonly chunks: readonly Chunk[];
  /** Aborts with the caller's signal, with a mismatch, and when the pass is over. */
  readonly signal: AbortSignal;
  /** Reads on as the consumer would, where that is more than reading the chunks. */
  advance: () => Promise<unknown> = async () => {};
  #options: ReadingOptions;
  #controller: AbortController;

  constructor(origins: readonly Origin[], options: ReadingOptions, controller: AbortController) {
    const { stallMs, retries, onResponse, cache, newHash, onProgress } = options;
    const meter = new Meter(
      origins.map(({ source }) => sizeAtHand(source)),
      (fraction, detail) => this.signal.aborted || onProgress?.(fraction, detail),
    );
    // The network need not rest between two chunks.
    const onDownloaded = (index: number): void => {
      if (isRepeatable(origins[index + 1]?.source)) this.chunks[index + 1].open().catch(ignore);
    };
    const context = {
      stallMs,
      retries,
      onResponse,
      cache,
      meter,
      controller,
      onDownloaded,
      backlog: new Backlog(),
    };
    const shared = { ...context, newHash: newHash as NewHash };
    this.chunks = origins.map((origin, index) => new Chunk(index, origin, shared));
    this.signal = controller.signal;
    this.#options = options;
    this.#controller = controller;
  }

  /** Resolves to `undefined` if the file is to be read again. */
  async run<T>(consume: (reading: Reading) => Promise<T>): Promise<{ value: T } | undefined> {
    try {
      const value = await consume(this);
      if (this.#options.integrity) await this.awaitInput(this.verify());
      return { value };
    } catch (error) {
      this.#options.signal?.throwIfAborted();
      await this.awaitInput(this.#findCause(error));
      const restarts = await this.awaitInput(
        Promise.all(this.chunks.map((chunk) => chunk.callsForRestart(error))),
      );
      if (restarts.includes(true)) return undefined;
      throw this.chunks.find(({ mismatch }) => mismatch)?.mismatch ?? error;
    } finally {
      this.#controller.abort(new MsmError("LOAD_FAILED", "The reading of the file is over."));
      for (const chunk of this.chunks) chunk.close();
    }
  }

  /** Reads what is left of `chunks`, and rejects unless they are the ones that were pinned. */
  async verify(chunks = this.chunks): Promise<void> {
    for (const chunk of chunks) {
      while (await chunk.next());
      this.signal.throwIfAborted();
      chunk.judge();
      await abortable(chunk.verdict, this.signal);
    }
  }

  awaitInput<T>(input: Promise<T>): Promise<T> {
    const { signal, awaitInput = (same) => same } = this.#options;
    return awaitInput(signal ? abortable(input, signal) : input);
  }

  /** Finishes the chunks that a fault may have come from, and lets finished ones reach the cache. */
  async #findCause(error: unknown): Promise<void> {
    if (!this.#options.integrity) return;
    const suspects = this.chunks.filter(({ isBegun, verdict }, i) => (isBegun || i === 0) && !verdict);
    const isNoFaultOfTheFile =
      !(error instanceof MsmError) ||
      hasCode(error, "LOAD_FAILED", "WORKER_FAILED", "DISPOSED", "UNSUPPORTED") ||
      // A file that is too large is not downloaded just to be sure.
      (hasCode(error, "OUT_OF_MEMORY") && !suspects.every(({ isFromCache }) => isFromCache));
    if (!isNoFaultOfTheFile) {
      while (suspects.some(({ verdict }) => !verdict) && (await this.advance().catch(ignore)));
      await this.verify(suspects).catch(ignore);
    }
    await Promise.allSettled(this.chunks.map(({ verdict }) => verdict));
  }
}
