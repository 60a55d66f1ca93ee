import { messageOf } from "../errors.ts";
import { release, wipe } from "../util/bytes.ts";
import { breathe } from "../util/pace.ts";
import { type Glues, Instance } from "../wasm/instance.ts";
import { isRefusal } from "../wasm/surface.ts";
import { COMMANDS, secretsOf, transfersOf } from "./commands.ts";
import type { Reply, Request } from "./protocol.ts";

/** A command that has been received. */
interface Order extends Extract<Request, { type: "run" }> {
  cancelled?: true;
}

type Methods = Record<string, (...args: unknown[]) => unknown>;

/** Runs a client's commands on one instance: in order, and long ones in slices, so that they can be cancelled. */
export class Server {
  #instance: Instance;
  #sliceMs: number;
  #reply: (reply: Reply) => void;
  /** Then the bytes that a command moves have really left their sender. */
  #isInWorker: boolean;
  /** The first is running. */
  #orders: Order[] = [];

  constructor(glues: Glues, sliceMs: number, isInWorker: boolean, reply: (reply: Reply) => void) {
    this.#instance = new Instance(glues);
    this.#sliceMs = sliceMs;
    this.#isInWorker = isInWorker;
    this.#reply = reply;
  }

  receive(request: Request): void {
    if (request.type === "run") {
      if (this.#orders.push(request) === 1) void this.#drain();
      return;
    }
    const order = this.#orders.find(({ id }) => id === request.id);
    if (order) order.cancelled = true;
  }

  cancelAll(): void {
    for (const order of this.#orders) order.cancelled = true;
  }

  async #drain(): Promise<void> {
    for (let order = this.#orders[0]; order; order = this.#orders[0]) {
      await breathe();
      const outcome = await this.#attempt(order);
      if (outcome.type === "trap") this.cancelAll();
      if (outcome.type === "trap" || !order.cancelled) this.#reply(outcome);
      else if (outcome.type === "result" && outcome.isSecret && outcome.value)
        wipe(outcome.value as Uint8Array);
      this.#orders.shift();
    }
  }

  async #attempt(order: Order): Promise<Reply> {
    const { secrets, hasSecretResult: isSecret = false } = COMMANDS[order.command];
    const start = performance.now();
    try {
      const value = await this.#run(order);
      if (secrets || isSecret) this.#instance.wasm.wipeStack();
      return { type: "result", id: order.id, value, isSecret, ms: performance.now() - start };
    } catch (thrown) {
      if (!isRefusal(thrown)) return { type: "trap", message: messageOf(thrown) };
      if (secrets || isSecret) this.#instance.wasm.wipeStack();
      return { type: "refusal", id: order.id, refusal: thrown };
    }
  }

  #run(order: Order): unknown {
    const { command, args } = order;
    const { kind } = COMMANDS[command];
    try {
      if (order.cancelled) return undefined;
      const target = (kind === "instance" ? this.#instance : this.#instance.wasm) as unknown as Methods;
      const value = target[command](...args);
      return kind === "long" ? this.#runInSlices(order) : value;
    } finally {
      secretsOf(command, args).forEach(wipe);
      if (this.#isInWorker) transfersOf(command, args).forEach(release);
    }
  }

  async #runInSlices(order: Order): Promise<Uint8Array | undefined> {
    const { wasm } = this.#instance;
    while (!order.cancelled) {
      const result = wasm.step(this.#sliceMs);
      if (result) return result;
      this.#reply({ type: "progress", id: order.id, fraction: wasm.progress() });
      await breathe();
    }
    wasm.cancel();
    return undefined;
  }
}
