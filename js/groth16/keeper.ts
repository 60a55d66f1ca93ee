import { Line } from "../jobs/line.ts";
import { abortable } from "../util/abort.ts";

const IDLE_MS = 30_000;

/** Keeps one costly thing for calls that take turns on it, until it has been idle for a while. */
export class Keeper<T extends { dispose(): Promise<void> }> {
  kept: T | undefined;
  #line = new Line();
  #calls = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  async inTurn<R>(signal: AbortSignal | undefined, use: () => Promise<R>): Promise<R> {
    const { turn, leave } = this.#line.join();
    this.#calls++;
    clearTimeout(this.#timer);
    try {
      await (signal ? abortable(turn, signal) : turn);
      return await use();
    } finally {
      leave();
      if (--this.#calls === 0 && this.kept) {
        this.#timer = setTimeout(() => void this.release(), IDLE_MS);
        this.#timer.unref?.();
      }
    }
  }

  /** Only for the call whose turn it is. */
  async drop(): Promise<void> {
    const { kept } = this;
    this.kept = undefined;
    await kept?.dispose();
  }

  /** Waits for the calls that have been made. */
  release(): Promise<void> {
    return this.inTurn(undefined, () => this.drop());
  }
}
