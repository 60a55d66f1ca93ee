import { createReadStream, statSync } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Route } from "../../tooling/server.ts";
import { scratchFolder } from "./data.ts";

const PIECE_BYTES = 32 * 1024;
/** A timer fires late, which the link may make up for. It cannot make up for a reader that has left it idle. */
const CATCH_UP_MS = 20;

/** Serves `?name=` from the scratch folder, over one link of `mbit` that all requests share. */
export function slowLink(): Route {
  let freeAt = 0;
  return async (request, response) => {
    const query = new URLSearchParams(request.url?.split("?")[1]);
    const [name, mbit] = [basename(query.get("name") ?? ""), Number(query.get("mbit") ?? Infinity)];
    const path = join(await scratchFolder(), name);
    response.writeHead(200, {
      "Content-Length": statSync(path).size,
      "Cache-Control": "no-store",
      ETag: `"${name}"`,
      ...(name.endsWith(".wasm.gz") && { "Content-Encoding": "gzip" }),
    });
    if (request.method === "HEAD") return response.end();
    freeAt = Math.max(freeAt, performance.now());
    async function* paced(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      for await (const piece of pieces) {
        freeAt = Math.max(freeAt, performance.now() - CATCH_UP_MS) + (8 * piece.length) / (1000 * mbit);
        if (freeAt > performance.now()) await sleep(freeAt - performance.now());
        yield piece;
      }
    }
    const pieces = createReadStream(path, { highWaterMark: PIECE_BYTES });
    return pipeline(pieces, paced, response).catch(() => response.destroy());
  };
}
