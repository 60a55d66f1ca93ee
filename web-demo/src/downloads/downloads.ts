/** The one way by which the page gets a file, once it is open. */

import { abortable, onAbort } from "../../../js/util/abort.ts";
import { messageOf } from "../format.ts";

/** A download fails after this long without a byte. A slow one may take any time. */
export const SILENCE_LIMIT_MS = 10_000;

/** Its message is the notice. */
export class DownloadFailed extends Error {}

export interface DownloadWatcher {
  onBytes?(name: string, received: number): void;
  onFailure(notice: string): void;
}

/** Gets a file. It calls `onBytes` with the count so far, to show that the connection is alive. */
type Transfer<T> = (signal: AbortSignal, onBytes: (received: number) => void) => Promise<T>;

/** What has arrived, by name. It is kept while the page lives, so no run loses a file that it began with. */
const kept = new Map<string, unknown>();

/** The downloads of one run. A file that failed is not tried again in it, so all its engines get the same files. */
export class Downloads {
  /** How long the run has waited for the network, which no measurement should include. */
  waitedMs = 0;
  readonly #signal: AbortSignal;
  readonly #watcher: DownloadWatcher;
  readonly #begun = new Map<string, Promise<unknown>>();

  constructor(signal: AbortSignal, watcher: DownloadWatcher) {
    this.#signal = signal;
    this.#watcher = watcher;
  }

  file(name: string, url: string): Promise<Blob> {
    return this.#get(name, (signal, onBytes) => this.#fetch(url, signal, onBytes));
  }

  wasm(name: string, url: string): Promise<WebAssembly.Module> {
    return this.#get(name, async (signal, onBytes) =>
      WebAssembly.compile(await (await this.#fetch(url, signal, onBytes)).arrayBuffer()),
    );
  }

  /** Resolves to a function that starts the worker without the network. */
  worker(name: string, url: string, options?: WorkerOptions): Promise<() => Worker> {
    return this.#get(name, async (signal, onBytes) => {
      const script = new Blob([await this.#fetch(url, signal, onBytes)], { type: "text/javascript" });
      const copy = URL.createObjectURL(script);
      return () => new Worker(copy, options);
    });
  }

  /** `import()` shows no progress, so the limit is for the whole script. */
  script<T>(name: string, load: () => Promise<T>): Promise<T> {
    return this.#get(name, load);
  }

  async #get<T>(name: string, transfer: Transfer<T>): Promise<T> {
    if (kept.has(name)) return kept.get(name) as T;
    if (!this.#begun.has(name)) this.#begun.set(name, this.#watch(name, transfer));
    return this.#begun.get(name) as T;
  }

  async #watch<T>(name: string, transfer: Transfer<T>): Promise<T> {
    this.#signal.throwIfAborted();
    const ended = new AbortController();
    const unsubscribe = onAbort(this.#signal, () => ended.abort());
    const giveUp = () => ended.abort(new Error(`nothing arrived for ${SILENCE_LIMIT_MS / 1000} s`));
    let timer = setTimeout(giveUp, SILENCE_LIMIT_MS);
    const onBytes = (received: number): void => {
      clearTimeout(timer);
      timer = setTimeout(giveUp, SILENCE_LIMIT_MS);
      this.#watcher.onBytes?.(name, received);
    };
    try {
      const value = await abortable(transfer(ended.signal, onBytes), ended.signal);
      kept.set(name, value);
      return value;
    } catch (error) {
      this.#signal.throwIfAborted();
      // Each browser words a lost connection in its own way, and always as a TypeError.
      const cause = error instanceof TypeError ? "the connection failed" : messageOf(error);
      const failure = new DownloadFailed(`Could not download ${name}: ${cause}.`);
      this.#watcher.onFailure(failure.message);
      throw failure;
    } finally {
      clearTimeout(timer);
      unsubscribe();
    }
  }

  async #fetch(url: string, signal: AbortSignal, onBytes: (received: number) => void): Promise<Blob> {
    const start = performance.now();
    try {
      const response = await fetch(url, { signal });
      if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
      // As a hotel's network does, before one has signed in.
      if (response.headers.get("content-type")?.includes("html")) throw new Error("a web page came instead");
      const reader = response.body.getReader();
      const chunks: BlobPart[] = [];
      let received = 0;
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        chunks.push(next.value);
        received += next.value.length;
        onBytes(received);
      }
      return new Blob(chunks);
    } finally {
      this.waitedMs += performance.now() - start;
    }
  }
}
