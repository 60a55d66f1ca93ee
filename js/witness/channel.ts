import type { Runner } from "../circom/runner.ts";
import { type CircuitReply, type CircuitRequest, type Method, serveCircuit } from "../circom/server.ts";
import { MsmError } from "../errors.ts";
import { openPort, type Port } from "../platform/port.ts";
import type { WorkerLike } from "../types.ts";
import { ignore, onAbort } from "../util/abort.ts";
import type { Request } from "../worker/protocol.ts";

/** The worker script of every release answers this. */
const GREETING: Request = { type: "run", id: 0, command: "build", args: [] };

interface Pending {
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

/**
 * The way to one runner, for one question at a time. A running circuit can neither report nor pause, so
 * there is no limit on silence, and an abort closes the channel.
 */
export class Channel {
  onLog: (piece: string) => void = ignore;
  memoryUsed = 0;
  #port: Port;
  #pending: Pending | undefined;
  #closed: { reason: unknown; done: Promise<void> } | undefined;

  /** Without a worker, the runner is on this thread. */
  constructor(worker?: WorkerLike) {
    const receive = (reply: CircuitReply): void => this.#receive(reply);
    const fail = (cause: string): void =>
      void this.close(new MsmError("WORKER_FAILED", `The circuit's worker failed: ${cause}.`, { cause }));
    this.#port = worker ? openPort(worker, receive, fail) : localPort(receive);
  }

  get isOpen(): boolean {
    return !this.#closed;
  }

  /** Resolves to the build of the worker's script. */
  greet(signal: AbortSignal): Promise<unknown> {
    return this.#send(GREETING, [], signal);
  }

  /** An exception in the runner rejects with its text. Arrays of words in `args` move to it. */
  ask<M extends Method>(
    method: M,
    args: Parameters<Runner[M]>,
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Runner[M]>>> {
    const moved = args.flatMap((arg) => (arg instanceof Uint32Array ? [arg.buffer as ArrayBuffer] : []));
    return this.#send({ type: "circuit", method, args }, moved, signal) as never;
  }

  close(reason: unknown): Promise<void> {
    if (!this.#closed) {
      this.#take()?.reject(reason);
      this.#port.keepAlive(true);
      this.#closed = { reason, done: this.#port.close().catch(ignore) };
      this.memoryUsed = 0;
    }
    return this.#closed.done;
  }

  async #send(
    request: Request | CircuitRequest,
    moved: ArrayBuffer[],
    signal: AbortSignal,
  ): Promise<unknown> {
    const unsubscribe = onAbort(signal, () => this.close(signal.reason));
    try {
      if (this.#closed) throw this.#closed.reason;
      return await new Promise((resolve, reject) => {
        this.#pending = { resolve, reject };
        this.#port.keepAlive(true);
        this.#port.post(request, moved);
      });
    } finally {
      unsubscribe();
    }
  }

  #receive(reply: CircuitReply): void {
    if (this.#closed) {
      if (reply?.type === "result" && reply.value instanceof Uint32Array) reply.value.fill(0);
    } else if (reply?.type === "result") {
      this.memoryUsed = reply.memoryUsed ?? 0;
      this.#take()?.resolve(reply.value);
    } else if (reply?.type === "log") this.onLog(reply.piece);
    else if (reply?.type === "exception") this.#take()?.reject(reply.text);
  }

  #take(): Pending | undefined {
    const pending = this.#pending;
    this.#pending = undefined;
    this.#port.keepAlive(false);
    return pending;
  }
}

function localPort(receive: (reply: CircuitReply) => void): Port {
  let serve: ReturnType<typeof serveCircuit> | undefined = serveCircuit(receive);
  return {
    post: (request) => void serve?.(request as CircuitRequest),
    keepAlive: ignore,
    async close() {
      serve = undefined;
    },
  };
}
