import { withTimeout } from "../util/abort.ts";

const DEFAULT_TIMEOUT_MS = 30_000;

/** The time that a start-up may still take, fallbacks included. */
export class TimeLimit {
  #left: number;

  constructor(milliseconds = DEFAULT_TIMEOUT_MS) {
    this.#left = milliseconds;
  }

  get isOver(): boolean {
    return this.#left <= 0;
  }

  /** Runs `work` with a signal that aborts with `parent`, or once `share` of the time left has passed. */
  run<T>(
    share: number,
    parent: AbortSignal | undefined,
    timedOut: (cause: string) => unknown,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const allowed = Math.ceil(this.#left * share);
    const cause = `no answer within ${allowed} ms (see timeoutMs)`;
    const spend = (milliseconds: number): void => {
      this.#left -= milliseconds;
    };
    return withTimeout(parent, allowed, () => timedOut(cause), work, spend);
  }
}
