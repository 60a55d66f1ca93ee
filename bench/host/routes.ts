// The other end of scenario/host.ts.
import { readFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { makeLargeKey } from "../../tooling/large-key.ts";
import type { Route } from "../../tooling/server.ts";
import { type Program, UNAVAILABLE_STATUS } from "../scenario/host.ts";
import { memoize } from "../scenario/memoize.ts";
import { failure } from "../scenario/results.ts";
import type { Runtime } from "../scenario/suite.ts";
import { onDisk, readData, scratchFolder } from "./data.ts";
import { type NativePeer, startNativePeer } from "./native-peers.ts";
import { built } from "./programs.ts";
import { runModule } from "./runtimes.ts";
import { servedFiles } from "./served.ts";
import { slowLink } from "./slow-link.ts";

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

const parameter = (request: IncomingMessage, name: string): string =>
  new URLSearchParams(request.url?.split("?")[1]).get(name) ?? "";

export function hostRoutes(runtime: Runtime, programs: Program[], files: Record<string, string>): HostRoutes {
  const routes: Record<string, Route> = {};
  const peers = new Map<string, NativePeer>();

  for (const [name, path] of Object.entries(files)) {
    const read = memoize(() => readData(path));
    routes[`/data/${name}`] = answering(() => read());
    routes[`/path/${name}`] = answering(async () => onDisk(name, await read()));
  }
  routes["/large-key"] = answering(async (request) =>
    JSON.stringify(await makeLargeKey(Number(parameter(request, "size")), await scratchFolder())),
  );
  routes["/served"] = answering(async (request) =>
    JSON.stringify(await servedFiles(parameter(request, "id"), files)),
  );
  routes["/file"] = slowLink();
  routes["/probe"] = answering(async (request) => {
    const module = `probes/${parameter(request, "name")}`;
    const argument = JSON.parse(parameter(request, "argument"));
    const given = await buffer(request);
    return JSON.stringify(
      await runModule(runtime, { module, argument, routes: { ...routes, "/given": given } }),
    );
  });
  for (const program of programs) {
    const peerName = (request: IncomingMessage) => `${program} ${parameter(request, "args")}`;
    routes[`/programs/${program}`] = answering(async () => readFile(await built(program)));
    routes[`/native/${program}/load`] = answering(async (request) => {
      const first = await buffer(request);
      const peer = startNativePeer(await built(program), parameter(request, "args").split(","));
      peers.get(peerName(request))?.stop();
      peers.set(peerName(request), peer);
      return peer.ask(first);
    });
    routes[`/native/${program}/run`] = answering(async (request) => {
      const peer = peers.get(peerName(request));
      if (!peer) throw new Error(`${peerName(request)} has not been started`);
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
