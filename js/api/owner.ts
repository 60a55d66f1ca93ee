import { MsmError } from "../errors.ts";
import type { Runner } from "../jobs/runner.ts";
import { ignore } from "../util/abort.ts";

/** Where `await using` is compiled away, this is the symbol that the compiler falls back to. */
export const asyncDispose: typeof Symbol.asyncDispose =
  Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose");

/** Keeps a handle's wasm object alive for the calls that were made before its `dispose`. */
export class Owner<Held extends { id: number }> {
  readonly runner: Runner;
  readonly held: Held;
  /** What ends each stream that has been begun on it, since its reader may never return. */
  readonly streams = new Set<() => unknown>();
  #whenGone: string;
  #calls = new Set<Promise<unknown>>();
  #disposal: Promise<void> | undefined;

  /** `whenGone` is the message for a call that comes too late. */
  constructor(runner: Runner, held: Held, whenGone: string) {
    this.runner = runner;
    this.held = held;
    this.#whenGone = whenGone;
  }

  check(): void {
    this.runner.pool.crew.signal.throwIfAborted();
    if (this.#disposal) throw new MsmError("DISPOSED", this.#whenGone);
  }

  holdFor<T>(call: Promise<T>): Promise<T> {
    const ended: Promise<unknown> = call.then(ignore, ignore).then(() => this.#calls.delete(ended));
    this.#calls.add(ended);
    return call;
  }

  readonly dispose = (): Promise<void> => {
    const free = (): void => {
      for (const stop of this.streams) stop();
      this.runner.free(this.held.id);
    };
    this.#disposal ??= this.#calls.size > 0 ? Promise.all(this.#calls).then(free) : Promise.resolve(free());
    return this.#disposal;
  };
}
