/** The one way by which the page gets a file, once it is open. */

import { urls as scriptUrls } from "virtual:scripts";
import { abortable, onAbort } from "../../../js/util/abort.ts";
import { VisitorError } from "../failures.ts";
import { type Timed, time } from "../time.ts";
import { SILENCE_LIMIT_MS, STALL_MS } from "./limits.ts";
import { fetchWhole, importWhole, nextAddress, type Transfer } from "./transfers.ts";

export interface DownloadWatcher {
  onBytes?(name: string, received: number): void;
  /** Gets the file that has gone silent, and `undefined` when the wait is over. */
  onStall(name: string | undefined): void;
  onFailure(notice: string): void;
}

/** What has arrived, by name. It is kept while the page lives, so no run loses a file that it began with. */
const kept = new Map<string, unknown>();

/** The downloads of one run. A file that failed is not tried again in it, so all its engines get the same files. */
export class Downloads {
  /** How long the run has waited for the network, which no measurement should include. */
  waitedMs = 0;
  readonly #signal: AbortSignal;
  readonly #watcher: DownloadWatcher;
  readonly #begun = new Map<string, Promise<unknown>>();
  /** Downloads may overlap, and then their wait counts once. */
  #underWay = 0;
  #waitingSince = 0;

  constructor(signal: AbortSignal, watcher: DownloadWatcher) {
    this.#signal = signal;
    this.#watcher = watcher;
  }

  file(name: string, url: string): Promise<Blob> {
    return this.#get(name, url, fetchWhole);
  }

  /** Compiling is no part of the wait. A file that does not compile is not kept, so the next run fetches it again. */
  async wasm(name: string, url: string): Promise<WebAssembly.Module> {
    const arrived = await this.#get<Blob | WebAssembly.Module>(name, url, fetchWhole);
    if (arrived instanceof WebAssembly.Module) return arrived;
    kept.delete(name);
    const module = await WebAssembly.compile(await arrived.arrayBuffer());
    kept.set(name, module);
    return module;
  }

  /** Resolves to a function that starts the worker without the network. */
  worker(name: string, url: string, options?: WorkerOptions): Promise<() => Worker> {
    return this.#get(name, url, async (...transfer) => {
      const copy = URL.createObjectURL(
        new Blob([await fetchWhole(...transfer)], { type: "text/javascript" }),
      );
      return () => new Worker(copy, options);
    });
  }

  script<T extends object>(name: string): Promise<T> {
    return this.#get(`${name}.js`, scriptUrls[name], importWhole<T>);
  }

  /** Times a call without the downloads that it waits for. */
  async timeOffline<T>(call: () => Promise<T>): Promise<Timed<T>> {
    const waitedBefore = this.waitedMs;
    const { value, ms } = await time(call);
    return { value, ms: ms - (this.waitedMs - waitedBefore) };
  }

  async #get<T>(name: string, url: string, transfer: Transfer<T>): Promise<T> {
    if (kept.has(name)) return kept.get(name) as T;
    if (!this.#begun.has(name)) this.#begun.set(name, this.#watch(name, url, transfer));
    return this.#begun.get(name) as T;
  }

  async #watch<T>(name: string, url: string, transfer: Transfer<T>): Promise<T> {
    this.#signal.throwIfAborted();
    if (this.#underWay++ === 0) this.#waitingSince = performance.now();
    const ended = new AbortController();
    const unsubscribe = onAbort(this.#signal, () => ended.abort());
    const giveUp = () => ended.abort(new VisitorError(`nothing arrived for ${SILENCE_LIMIT_MS / 1000} s`));
    const awaitBytes = () => [
      setTimeout(() => this.#watcher.onStall(name), STALL_MS),
      setTimeout(giveUp, SILENCE_LIMIT_MS),
    ];
    let timers = awaitBytes();
    const endSilence = (): void => {
      for (const timer of timers) clearTimeout(timer);
      this.#watcher.onStall(undefined);
    };
    const onBytes = (received: number): void => {
      endSilence();
      timers = awaitBytes();
      this.#watcher.onBytes?.(name, received);
    };
    try {
      const value = await abortable(transfer(nextAddress(url), ended.signal, onBytes), ended.signal);
      kept.set(name, value);
      return value;
    } catch (error) {
      this.#signal.throwIfAborted();
      // Each browser words a lost connection or a broken script in its own way.
      const cause = error instanceof VisitorError ? error.message : "the connection failed";
      const failure = new VisitorError(`Could not download ${name}: ${cause}.`);
      this.#watcher.onFailure(failure.message);
      throw failure;
    } finally {
      endSilence();
      unsubscribe();
      if (--this.#underWay === 0) this.waitedMs += performance.now() - this.#waitingSince;
    }
  }
}
