import { MsmError, messageOf } from "../errors.ts";
import { ignore, onAbort } from "../util/abort.ts";
import { wipe } from "../util/bytes.ts";
import type { Report } from "../util/progress.ts";
import { type Arguments, type Command, type Result, secretsOf, transfersOf } from "../worker/commands.ts";
import type { CircuitRequest, News, Reply, Request } from "../worker/protocol.ts";
import type { Connect, Link } from "./link.ts";

/** A busy worker reports several times a second. Browsers give no other sign that one has died. */
const SILENCE_LIMIT_SECONDS = 60;

export interface RunOptions {
  signal?: AbortSignal | undefined;
  report?: Report | undefined;
}

interface Listeners {
  report?: Report | undefined;
  hear?(news: News): void;
}

interface Pending extends Listeners {
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

/** The client's side of one server. Commands reject with the instance's `Refusal`, as it was thrown. */
export class Remote {
  /** The time that its commands have taken, by its own clock, which a busy caller does not disturb. */
  busyMs = 0;
  #link: Link;
  #onFailure: (error: MsmError) => void;
  #pending = new Map<number, Pending>();
  #nextId = 0;
  #closed: { reason: unknown } | undefined;
  #watchdog: ReturnType<typeof setInterval> | undefined;
  #silentSeconds = 0;

  constructor(connect: Connect, onFailure: (error: MsmError) => void) {
    this.#onFailure = onFailure;
    this.#link = connect((reply) => this.#receive(reply));
  }

  /** The bytes in a form that a command may take away. */
  lend(bytes: Uint8Array): Uint8Array {
    return this.#link.isLocal ? bytes : bytes.slice();
  }

  /** `COMMANDS` says which bytes move to the server. An abort rejects at once, and the server stops soon after. */
  run<C extends Command>(command: C, args: Arguments<C>, options: RunOptions = {}): Promise<Result<C>> {
    const { signal, report } = options;
    const obstacle = signal?.aborted ? signal : this.#closed;
    if (obstacle) {
      secretsOf(command, args).forEach(wipe);
      return Promise.reject(obstacle.reason);
    }
    const id = this.#nextId++;
    const answer = this.#expect<Result<C>>(id, { report });
    if (this.#pending.size === 1) this.#setBusy(true);
    const unsubscribe = onAbort(signal, () => {
      this.#take(id)?.reject(signal?.reason);
      if (!this.#closed) this.#send({ type: "cancel", id });
    });
    this.#send({ type: "run", id, command, args }, transfersOf(command, args));
    return answer.finally(unsubscribe);
  }

  /** A running circuit can neither report nor pause, so there is no limit on its silence. Arrays of words move. */
  askCircuit(
    command: CircuitRequest["command"],
    args: unknown[],
    hear: (news: News) => void,
  ): Promise<unknown> {
    if (this.#closed) return Promise.reject(this.#closed.reason);
    const id = this.#nextId++;
    const answer = this.#expect(id, { hear });
    const moved = args.flatMap((arg) => (arg instanceof Uint32Array ? [arg.buffer as ArrayBuffer] : []));
    this.#link.keepAlive(true);
    this.#send({ type: "circuit", id, command, args }, moved);
    return answer;
  }

  /** Sends a command whose answer is of no use, or never comes. */
  post<C extends Command>(command: C, args: Arguments<C>): void {
    if (!this.#closed)
      this.#send({ type: "run", id: this.#nextId++, command, args }, transfersOf(command, args));
  }

  /** Rejects and cancels all that is pending, and takes no more commands but `runLast`. */
  close(reason: unknown): void {
    this.#closed = { reason };
    for (const id of this.#pending.keys()) {
      this.#take(id)?.reject(reason);
      this.#send({ type: "cancel", id });
    }
  }

  /** Runs a command after `close`. A server that has failed may never answer. */
  runLast(command: Command): Promise<unknown> {
    const id = this.#nextId++;
    const answer = this.#expect(id);
    this.#send({ type: "run", id, command, args: [] });
    return answer;
  }

  /** Resolves when the server is gone. */
  async terminate(): Promise<void> {
    // The process must live to see the worker's end, which the caller awaits.
    this.#link.keepAlive(true);
    await this.#link.close().catch(ignore);
  }

  #expect<T>(id: number, listeners?: Listeners): Promise<T> {
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject, ...listeners }));
  }

  #send(request: Request, moved?: ArrayBuffer[]): void {
    try {
      this.#link.send(request, moved);
    } catch (error) {
      this.#fail(`it could not be sent a message (${messageOf(error)})`);
    }
  }

  #receive(reply: Reply): void {
    this.#silentSeconds = 0;
    if (reply?.type === "result") this.#deliver(reply);
    else if (reply?.type === "refusal") this.#take(reply.id)?.reject(reply.refusal);
    else if (reply?.type === "progress") this.#pending.get(reply.id)?.report?.(reply.fraction);
    else if (reply?.type === "news") this.#pending.get(reply.id)?.hear?.(reply.news);
    else if (reply?.type === "trap") this.#fail(reply.message);
  }

  #deliver({ id, value, isSecret, ms }: Extract<Reply, { type: "result" }>): void {
    this.busyMs += ms;
    const pending = this.#take(id);
    if (pending) pending.resolve(value);
    else if (isSecret) wipe(value as Uint8Array);
  }

  #take(id: number): Pending | undefined {
    const pending = this.#pending.get(id);
    if (this.#pending.delete(id) && this.#pending.size === 0) this.#setBusy(false);
    return pending;
  }

  #setBusy(isBusy: boolean): void {
    if (this.#link.isLocal) return;
    this.#link.keepAlive(isBusy);
    clearInterval(this.#watchdog);
    if (!isBusy) return;
    // Ticks, not the clock, which also runs while the device sleeps.
    this.#silentSeconds = 0;
    this.#watchdog = setInterval(() => {
      if (++this.#silentSeconds > SILENCE_LIMIT_SECONDS) {
        this.#fail(`it has been silent for ${SILENCE_LIMIT_SECONDS} s`);
      }
    }, 1000);
  }

  #fail(cause: string): void {
    if (this.#closed) {
      for (const id of this.#pending.keys()) this.#take(id)?.reject(this.#closed.reason);
      return;
    }
    const subject = this.#link.isLocal ? "The wasm instance" : "A worker";
    const message = `${subject} failed: ${cause}. Create a new engine.`;
    this.#onFailure(new MsmError("WORKER_FAILED", message, { cause }));
  }
}
