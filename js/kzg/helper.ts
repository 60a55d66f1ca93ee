import { MsmError } from "../errors.ts";
import { openPort, type Port } from "../platform/port.ts";
import type { WorkerLike } from "../types.ts";
import { abortable, withTimeout } from "../util/abort.ts";
import type { PlainRequest } from "../worker/plain.ts";
import type { Reply, Request } from "../worker/protocol.ts";

/** A call reports nothing, but takes seconds at most. Browsers give no other sign that a worker has died. */
const SILENCE_LIMIT_MS = 120_000;

/** A worker with an instance of its own, which takes one request at a time. */
export class Helper {
  memoryUsed = 0;
  #port: Port;
  #pending: { resolve(value: unknown): void; reject(reason: unknown): void } | undefined;
  #ending = new AbortController();

  constructor(worker: WorkerLike) {
    this.#port = openPort<Reply>(
      worker,
      (reply) => this.#receive(reply),
      (cause) => this.#fail(cause),
    );
  }

  get hasEnded(): boolean {
    return this.#ending.signal.aborted;
  }

  /** Rejects with the module's `Refusal`, or with the reason for the worker's end. */
  async ask(request: Request | PlainRequest): Promise<unknown> {
    const answer = (signal: AbortSignal): Promise<unknown> =>
      abortable(
        new Promise((resolve, reject) => {
          this.#pending = { resolve, reject };
          this.#port.keepAlive(true);
          this.#port.post(request);
        }),
        signal,
      );
    try {
      return await withTimeout(
        this.#ending.signal,
        SILENCE_LIMIT_MS,
        () => this.#fail("it is silent"),
        answer,
      );
    } finally {
      if (!this.hasEnded) this.#port.keepAlive(false);
    }
  }

  /** Resolves when the worker is gone. */
  async end(reason: unknown): Promise<void> {
    if (this.hasEnded) return;
    this.#ending.abort(reason);
    this.#port.keepAlive(true);
    await this.#port.close();
  }

  #receive(reply: Reply): void {
    if (reply?.type === "result") this.#pending?.resolve(reply.value);
    else if (reply?.type === "refusal") this.#pending?.reject(reply.refusal);
    else if (reply?.type === "news" && "memoryUsed" in reply.news) this.memoryUsed = reply.news.memoryUsed;
    else if (reply?.type === "trap") this.#fail(reply.message);
  }

  #fail(cause: string): void {
    void this.end(
      new MsmError("WORKER_FAILED", `A worker failed: ${cause}. Call proveBlobs again.`, { cause }),
    );
  }
}
