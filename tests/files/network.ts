// Servers as a phone meets them.

import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { integrityOf, range } from "./samples.ts";

/**
 * A route that serves `file`. Answer i ends where the file has reached `breaks[i]`, by a cut or with
 * `stalls` in silence. The first answer is of `stale`, if that is given. `log` has each request's headers.
 */
export function flaky(file, habits = {}) {
  const { breaks = [], stalls, stale, tag = "strong", ranges = true, isEncoded, overlooksIfRange } = habits;
  const log = [];
  const route = ({ headers }, response) => {
    const turn = log.push(headers) - 1;
    const plain = turn === 0 && stale ? stale : file;
    const body = isEncoded ? gzipSync(plain) : plain;
    const etag = tag && `${tag === "weak" ? "W/" : ""}"${integrityOf(body)}"`;
    const isCurrent = overlooksIfRange || (headers["if-range"] ?? etag) === etag;
    const start = ranges && isCurrent ? Number(/^bytes=(\d+)-$/.exec(headers.range)?.[1] ?? 0) : 0;
    if (start >= body.length) return response.writeHead(416).end();
    response.writeHead(start > 0 ? 206 : 200, {
      "Content-Length": body.length - start,
      ...(start > 0 && { "Content-Range": `bytes ${start}-${body.length - 1}/${body.length}` }),
      ...(etag && { ETag: etag }),
      ...(isEncoded && { "Content-Encoding": "gzip" }),
    });
    if (turn >= breaks.length) return response.end(body.subarray(start));
    response.flushHeaders();
    response.write(body.subarray(start, Math.floor((breaks[turn] * body.length) / plain.length)));
    // A client forgets what it had not read when its connection failed.
    if (!stalls) setTimeout(() => response.destroy(), 15);
  };
  return Object.assign(route, { log });
}

/** Each kind of server, and whether the file is pinned. `isStale` is one that changes its file. */
export const SERVERS = {
  "honours Range": {},
  "ignores Range": { ranges: false },
  "has no validator": { tag: null },
  "has no validator, for a pinned file": { tag: null, isPinned: true },
  "encodes the file": { isEncoded: true },
  "encodes a pinned file": { isEncoded: true, isPinned: true },
  "changes the file": { isStale: true },
  "changes the file and ignores Range": { isStale: true, ranges: false },
  "changes the file and overlooks If-Range": { isStale: true, overlooksIfRange: true },
  "changes to the pinned file, with no validator": { isStale: true, tag: null, isPinned: true },
};

/**
 * Adds a download to `server` for each of a hundred seeded places, of which every other stalls. With
 * `isEvery` each kind of server meets them all, and otherwise the kinds take turns.
 */
export function brokenDownloads(server, file, stale, isEvery) {
  const seeded = (i) => createHash("sha256").update(`place ${i}`).digest().readUInt32LE() % file.length;
  const places = [0, 1, file.length - 1, ...range(97).map(seeded)];
  const kinds = Object.entries(SERVERS);
  return places.flatMap((place, i) =>
    (isEvery ? kinds : [kinds[(i >> 1) % kinds.length]]).map(
      ([kind, { isPinned, isStale, ...habits }], j) => {
        const path = `/broken/${i}/${j}`;
        server.routes[path] = flaky(file, {
          ...habits,
          breaks: [place],
          stalls: i % 2,
          stale: isStale && stale,
        });
        const integrity = isPinned ? integrityOf(file) : undefined;
        return { title: `${kind}, at ${place}`, url: server.origin + path, integrity };
      },
    ),
  );
}
