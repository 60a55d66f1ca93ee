import { openPort } from "../platform/port.ts";
import type { WorkerLike } from "../types.ts";
import { ignore } from "../util/abort.ts";
import type { Reply, Request } from "../worker/protocol.ts";

/** The way to a server, in a worker or on this thread. */
export interface Link {
  /** Whether the bytes in a request stay with the sender. Otherwise they move to the server. */
  readonly isLocal: boolean;
  send(request: Request, moved?: ArrayBuffer[]): void;
  /** A Node process stays alive for a worker only while an answer is due. */
  keepAlive(isBusy: boolean): void;
  close(): Promise<unknown>;
}

export type Connect = (receive: (reply: Reply) => void) => Link;

interface LocalServer {
  receive(request: Request): unknown;
  cancelAll?(): void;
}

export function connectLocal(start: (reply: (reply: Reply) => void) => LocalServer): Connect {
  return (receive) => {
    let server: LocalServer | undefined = start(receive);
    return {
      isLocal: true,
      send: (request) => server?.receive(request),
      keepAlive: ignore,
      async close() {
        server?.cancelAll?.();
        server = undefined;
      },
    };
  };
}

export function connectWorker(create: () => WorkerLike): Connect {
  return (receive) => {
    const { post, keepAlive, close } = openPort(create(), receive, (message) =>
      receive({ type: "trap", message }),
    );
    return {
      isLocal: false,
      send: post,
      keepAlive,
      close,
    };
  };
}
