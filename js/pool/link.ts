import { createGlue } from "glue:unshared";
import { messageOf } from "../errors.ts";
import type { WorkerLike } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { CALLER_SLICE_MS } from "../util/pace.ts";
import { buffersOf, type Reply, type Request, secretsOf } from "../worker/protocol.ts";
import { Server } from "../worker/server.ts";

/** The way to a server, in a worker or on this thread. */
export interface Link {
  /** Whether the bytes in a request stay with the sender. Otherwise they move to the server. */
  readonly isLocal: boolean;
  send(request: Request): void;
  /** A Node process stays alive for a worker only while an answer is due. */
  keepAlive(isBusy: boolean): void;
  close(): Promise<unknown>;
}

export type Connect = (receive: (reply: Reply) => void) => Link;

export const connectInline: Connect = (receive) => {
  let server: Server | undefined = new Server({ unshared: createGlue }, CALLER_SLICE_MS, receive);
  return {
    isLocal: true,
    send: (request) => server?.receive(request),
    keepAlive: ignore,
    async close() {
      server?.cancelAll();
      server = undefined;
    },
  };
};

type NodeWorker = import("node:worker_threads").Worker;

export function connectWorker(create: () => WorkerLike): Connect {
  return (receive) => {
    const worker = create() as Worker | NodeWorker;
    const trap = (message: string): void => receive({ type: "trap", message });
    const unreadable = (): void => trap("a message from it could not be read");
    if ("on" in worker) {
      worker.on("message", receive);
      worker.on("messageerror", unreadable);
      worker.on("error", (error) => trap(messageOf(error)));
      worker.on("exit", (status) => trap(`it exited with status ${status}`));
    } else {
      worker.addEventListener("message", ({ data }) => receive(data));
      worker.addEventListener("messageerror", unreadable);
      worker.addEventListener("error", (event) => {
        event.preventDefault();
        trap(event.message || "its script is missing, is not JavaScript, or is blocked by worker-src");
      });
    }
    return {
      isLocal: false,
      send(request) {
        const moved =
          request.type === "run" ? [...request.args, ...secretsOf(request.command, request.args)] : [];
        (worker as Worker).postMessage(request, buffersOf(moved));
      },
      keepAlive(isBusy) {
        if ("ref" in worker) worker[isBusy ? "ref" : "unref"]();
      },
      close: async () => worker.terminate(),
    };
  };
}
