// The other end of scenario/host.ts.
import { readFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import type { Route } from "../../tooling/server.ts";
import { type Program, UNAVAILABLE_STATUS } from "../scenario/host.ts";
import { failure } from "../scenario/results.ts";
import { readData } from "./data.ts";
import { type NativePeer, startNativePeer } from "./native-peers.ts";
import { built } from "./programs.ts";

function answering(answer: (request: IncomingMessage) => Promise<Uint8Array | string>): Route {
  return async (request, response) => {
    try {
      response.end(await answer(request));
    } catch (cause) {
      const { error, unavailable } = failure(cause);
      response.writeHead(unavailable ? UNAVAILABLE_STATUS : 500).end(error);
    }
  };
}

export interface HostRoutes extends Disposable {
  routes: Record<string, Route>;
}

export function hostRoutes(programs: Program[], files: Record<string, string>): HostRoutes {
  const routes: Record<string, Route> = {};
  const peers = new Map<Program, NativePeer>();

  for (const [name, path] of Object.entries(files)) routes[`/data/${name}`] = answering(() => readData(path));
  for (const program of programs) {
    routes[`/programs/${program}`] = answering(async () => readFile(await built(program)));
    routes[`/native/${program}/load`] = answering(async (request) => {
      const points = await buffer(request);
      const group = new URLSearchParams(request.url?.split("?")[1]).get("group") ?? "";
      const peer = startNativePeer(await built(program), group);
      peers.get(program)?.stop();
      peers.set(program, peer);
      return peer.ask(points);
    });
    routes[`/native/${program}/msm`] = answering(async (request) => {
      const peer = peers.get(program);
      if (!peer) throw new Error(`${program} has no bases`);
      return peer.ask(await buffer(request));
    });
  }

  return {
    routes,
    [Symbol.dispose]() {
      for (const peer of peers.values()) peer.stop();
    },
  };
}
