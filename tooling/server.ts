import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, normalize } from "node:path";
import { pipeline } from "node:stream";

/** The headers that give a page shared memory. */
export const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** A body, typed by its path's extension, or a function that answers the request. */
export type Route = string | Uint8Array | ((request: IncomingMessage, response: ServerResponse) => unknown);

export interface ServerOptions {
  /** Folders by the URL prefix that they appear under, such as `{ "/dist/": distFolder }`. */
  folders?: Record<string, string>;
  /** Answers by exact path. They come before the folders. */
  routes?: Record<string, Route>;
  /** Whether to send `ISOLATION_HEADERS`. */
  isolated?: boolean;
  headers?: Record<string, string>;
}

export interface Server extends AsyncDisposable {
  /** Such as `http://127.0.0.1:40123`. */
  origin: string;
  /** The path of every request so far. */
  requests: string[];
  /** May be changed while the server runs. */
  routes: Record<string, Route>;
  close(): Promise<void>;
}

/** Serves files on a free loopback port, uncached, so that every download shows in `requests`. */
export async function serve({
  folders = {},
  routes = {},
  isolated,
  headers,
}: ServerOptions): Promise<Server> {
  const requests: string[] = [];
  const commonHeaders = { "Cache-Control": "no-store", ...(isolated && ISOLATION_HEADERS), ...headers };

  const server = createServer((request, response) => {
    const path = (request.url ?? "/").split("?")[0];
    const page = path.endsWith("/") ? `${path}index.html` : path;
    requests.push(path);
    response.setHeaders(new Map(Object.entries(commonHeaders)));
    response.setHeader("Content-Type", MEDIA_TYPES[extname(page)] ?? "application/octet-stream");

    const route = routes[path] ?? routes[page];
    if (typeof route === "function") route(request, response);
    else if (route !== undefined) response.end(route);
    else sendFile(folders, page, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, requests, routes, close, [Symbol.asyncDispose]: close };
}

function sendFile(folders: Record<string, string>, path: string, response: ServerResponse): void {
  for (const [prefix, folder] of Object.entries(folders)) {
    if (!path.startsWith(prefix)) continue;
    // Normalising from "/" keeps ".." from leaving the folder.
    const file = join(folder, normalize(`/${path.slice(prefix.length)}`));
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    response.setHeader("Content-Length", stats.size);
    pipeline(createReadStream(file), response, () => {});
    return;
  }
  response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found");
}
