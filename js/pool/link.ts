import { createGlue } from "glue:unshared";
import { openPort } from "../platform/port.ts";
import type { WorkerLike } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { CALLER_SLICE_MS } from "../util/pace.ts";
import { transfersOf } from "../worker/commands.ts";
import type { Reply, Request } from "../worker/protocol.ts";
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
  let server: Server | undefined = new Server({ unshared: createGlue }, CALLER_SLICE_MS, false, receive);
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

export function connectWorker(create: () => WorkerLike): Connect {
  return (receive) => {
    const { post, keepAlive, close } = openPort(create(), receive, (message) =>
      receive({ type: "trap", message }),
    );
    return {
      isLocal: false,
      send: (request) =>
        post(request, request.type === "run" ? transfersOf(request.command, request.args) : []),
      keepAlive,
      close,
    };
  };
}
