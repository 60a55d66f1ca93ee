import type { Pool } from "../pool/pool.ts";
import type { CallOptions } from "../types.ts";
import { abortable, ignore, onAbort } from "../util/abort.ts";
import type { Report } from "../util/progress.ts";

/** How long a call may keep the others waiting while its source is silent. */
const PATIENCE_MS = 50;
const ENDED = "The call has ended.";

/** One public call in progress. */
export class Call {
  /** Aborts with the caller's signal, with the engine's end, or with what `onProgress` threw. */
  readonly signal: AbortSignal;
  readonly report: Report;
  #controller = new AbortController();
  #unsubscribe: (() => void)[];
  #leaveQueue: () => void = ignore;
  readonly #onProgress: Report | undefined;
  #reported = 0;

  constructor(pool: Pool, { signal, onProgress }: CallOptions) {
    const controller = this.#controller;
    this.signal = controller.signal;
    this.#unsubscribe = [signal, pool.crew.signal].map((cause) =>
      onAbort(cause, () => controller.abort(cause?.reason)),
    );
    this.#onProgress = onProgress;
    this.report = (fraction) => {
      // 1 is kept for `succeed`.
      const shown = Math.min(fraction, 0.999);
      if (!(shown > this.#reported) || this.signal.aborted) return;
      this.#reported = shown;
      try {
        this.#onProgress?.(shown);
      } catch (error) {
        controller.abort(error);
      }
    };
  }

  /**
   * Waits for the calls made earlier, so that one at a time holds working memory. Nothing else rests
   * on this order, since each shard runs its commands one by one.
   */
  async takeTurn(queue: Queue): Promise<void> {
    const { turn, leave } = queue.join();
    this.#leaveQueue = leave;
    await abortable(turn, this.signal);
    this.#onProgress?.(0);
  }

  /** Waits for input. If that takes long, later calls go ahead. */
  async awaitInput<T>(input: Promise<T>): Promise<T> {
    const timer = setTimeout(this.#leaveQueue, PATIENCE_MS);
    try {
      return await abortable(input, this.signal);
    } finally {
      clearTimeout(timer);
    }
  }

  /** The last moment at which the call can still fail. */
  succeed(): void {
    this.signal.throwIfAborted();
    this.#onProgress?.(1);
  }

  /** Also stops whatever a failed call had started and no longer waits for, such as a read. */
  end(): void {
    this.#controller.abort(ENDED);
    this.#leaveQueue();
    for (const unsubscribe of this.#unsubscribe) unsubscribe();
  }
}

/** First come, first served. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  join(): { turn: Promise<unknown>; leave(): void } {
    const turn = this.#last;
    let leave: () => void = ignore;
    const left = new Promise<void>((resolve) => {
      leave = resolve;
    });
    this.#last = turn.then(() => left);
    return { turn, leave };
  }
}

/** What the handles of one engine share. */
export class Session {
  readonly pool: Pool;
  readonly order: bigint;
  #queue = new Queue();

  constructor(pool: Pool) {
    this.pool = pool;
    this.order = BigInt(pool.description.order);
  }

  /** Runs `work` in its turn. If the call fails after `work` has succeeded, `undo` gets the result. */
  async run<T>(
    options: CallOptions,
    work: (call: Call) => Promise<T>,
    undo?: (result: T) => void,
  ): Promise<T> {
    const call = new Call(this.pool, options);
    try {
      await call.takeTurn(this.#queue);
      const result = await work(call);
      try {
        call.succeed();
      } catch (error) {
        undo?.(result);
        throw error;
      }
      return result;
    } finally {
      call.end();
    }
  }
}
