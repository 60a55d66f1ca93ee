import { messageOf } from "../errors.ts";
import type { WorkerLike } from "../types.ts";
import { waitAtMost } from "../util/abort.ts";

/** JavaScriptCore cannot end a worker that is inside wasm, and then never says that it has. */
const TERMINATION_LIMIT_MS = 5000;

type NodeWorker = import("node:worker_threads").Worker;

/** One worker, whether of the web or of Node. */
export interface Port {
  post(message: unknown, transfer?: ArrayBuffer[]): void;
  /** A Node process stays alive for a worker only while an answer is due. */
  keepAlive(isBusy: boolean): void;
  /** Resolves when the worker is gone. */
  close(): Promise<void>;
}

export function openPort<Message>(
  given: WorkerLike,
  receive: (message: Message) => void,
  fail: (cause: string) => void,
): Port {
  const worker = given as Worker | NodeWorker;
  const unreadable = (): void => fail("a message from it could not be read");
  if ("on" in worker) {
    worker.on("message", receive);
    worker.on("messageerror", unreadable);
    worker.on("error", (error) => fail(messageOf(error)));
    worker.on("exit", (status) => fail(`it exited with status ${status}`));
  } else {
    worker.addEventListener("message", ({ data }) => receive(data));
    worker.addEventListener("messageerror", unreadable);
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      fail(event.message || "its script is missing, is not JavaScript, or is blocked by worker-src");
    });
  }
  const keepAlive = (isBusy: boolean): void => {
    if ("ref" in worker) worker[isBusy ? "ref" : "unref"]();
  };
  return {
    post: (message, transfer = []) => (worker as Worker).postMessage(message, transfer),
    keepAlive,
    async close() {
      await waitAtMost(TERMINATION_LIMIT_MS, worker.terminate());
      keepAlive(false);
    },
  };
}
