import { wipe } from "../util/bytes.ts";
import { breathe } from "../util/pace.ts";
import { type Glues, Instance } from "../wasm/instance.ts";
import { isRefusal } from "../wasm/surface.ts";
import { type Reply, type Request, secretsOf } from "./protocol.ts";

interface Task extends Extract<Request, { type: "run" }> {
  cancelled?: true;
}

type Methods = Record<string, (...args: unknown[]) => unknown>;

/** Runs a client's commands on one instance: in order, and jobs in slices, so that they can be cancelled. */
export class Server {
  #instance: Instance;
  #sliceMs: number;
  #reply: (reply: Reply) => void;
  /** The first is running. */
  #tasks: Task[] = [];

  constructor(glues: Glues, sliceMs: number, reply: (reply: Reply) => void) {
    this.#instance = new Instance(glues);
    this.#sliceMs = sliceMs;
    this.#reply = reply;
  }

  receive(request: Request): void {
    if (request.type === "run") {
      if (this.#tasks.push(request) === 1) void this.#drain();
      return;
    }
    const task = this.#tasks.find(({ id }) => id === request.id);
    if (task) task.cancelled = true;
  }

  cancelAll(): void {
    for (const task of this.#tasks) task.cancelled = true;
  }

  async #drain(): Promise<void> {
    for (let task = this.#tasks[0]; task; task = this.#tasks[0]) {
      await breathe();
      const outcome = await this.#attempt(task);
      if (outcome.type === "trap") this.cancelAll();
      if (outcome.type === "trap" || !task.cancelled) this.#reply(outcome);
      this.#tasks.shift();
    }
  }

  async #attempt(task: Task): Promise<Reply> {
    try {
      return { type: "result", id: task.id, value: await this.#run(task) };
    } catch (thrown) {
      if (isRefusal(thrown)) return { type: "refusal", id: task.id, refusal: thrown };
      return { type: "trap", message: this.#instance.explain(thrown) };
    }
  }

  #run(task: Task): unknown {
    const { command, args } = task;
    const isOwn = command in this.#instance;
    try {
      if (task.cancelled) return undefined;
      const target = (isOwn ? this.#instance : this.#instance.wasm) as unknown as Methods;
      const value = target[command](...args);
      return !isOwn && command.startsWith("start") ? this.#runJob(task) : value;
    } finally {
      secretsOf(command, args).forEach(wipe);
    }
  }

  async #runJob(task: Task): Promise<Uint8Array | undefined> {
    const { wasm } = this.#instance;
    while (!task.cancelled) {
      const result = wasm.step(this.#sliceMs);
      if (result) return result;
      this.#reply({ type: "progress", id: task.id, fraction: wasm.progress() });
      await breathe();
    }
    wasm.cancel();
    return undefined;
  }
}
