// What reading a key leaves to the browser: its fetch, its Blobs, its gzip and its Cache Storage.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { serve } from "../../tooling/server.ts";
import { circuit } from "../circuits/index.ts";
import { brokenKeys, refusedOf, witness } from "../files/broken-keys.ts";
import { flaky } from "../files/network.ts";
import { integrityOf, noiseKey, range } from "../files/samples.ts";
import { full, root } from "../support/environment.ts";
import { test } from "./engine-page.ts";

const KEY = readFileSync(circuit("chain").zkey);
const site = { folders: { "/files/": join(root, "tests/files") }, routes: { "/witness": witness } };
const ANY_ORIGIN = { headers: { "Access-Control-Allow-Origin": "*" } };
const cut = (bytes, ...edges) => [0, ...edges].map((start, i) => bytes.subarray(start, edges[i]));

/** Resolves to "opened", or to the error. */
function open(page, locations, options) {
  const opening = async ([locations, options]) => {
    const { createProver } = await import("/dist/browser/groth16.js");
    return createProver(locations, { mode: "inline", timeoutMs: 120_000, ...options }).then(
      (prover) => prover.dispose().then(() => "opened"),
      (error) => `${error.code}: ${error.message}`,
    );
  };
  return page.evaluate(opening, [locations, options]);
}

for (const place of ["the page's", "another"]) {
  test(`a key from ${place} origin may be cut or stalled anywhere`, async ({ visit, page }) => {
    const own = await visit(site);
    await using other = await serve(ANY_ORIGIN);
    // The first twenty meet every kind of server.
    const downloads = brokenKeys(place === "another" ? other : own).slice(0, full ? undefined : 20);
    const outcomes = await page.evaluate(async (downloads) => {
      const [groth16, { proveFrom }] = [
        await import("/dist/browser/groth16.js"),
        await import("/files/prove-from.mjs"),
      ];
      return proveFrom(groth16, downloads, await (await fetch("/witness")).arrayBuffer());
    }, downloads);
    expect([outcomes.length, await refusedOf(outcomes)]).toEqual([downloads.length, []]);
  });
}

test("across origins, Range is used only for a pinned file, and needs no preflight", async ({
  visit,
  page,
}) => {
  await visit();
  await using other = await serve(ANY_ORIGIN);
  for (const integrity of [integrityOf(KEY), undefined]) {
    const route = flaky(KEY, { breaks: [9000], stalls: true });
    other.routes["/key"] = route;
    expect(await open(page, `${other.origin}/key`, { integrity, stallMs: 1000 })).toBe("opened");
    expect(route.log.at(-1).range).toBe(integrity && "bytes=9000-");
    expect(route.log.filter((headers) => headers["access-control-request-method"])).toEqual([]);
  }
});

test("gzipped chunks of a key are fetched once, and a damaged entry again", async ({ visit, page }) => {
  const halves = cut(KEY, 9001);
  const chunks = halves.map((half) => gzipSync(half));
  const server = await visit({
    routes: { "/0.gz": chunks[0], "/1.gz": chunks[1], "/cut.gz": chunks[1].subarray(0, -9) },
  });
  const integrity = [halves[0], chunks[1]].map(integrityOf);
  const downloadsAfterLoad = async () => {
    expect(await open(page, ["/0.gz", "1.gz"], { integrity, cache: true })).toBe("opened");
    return ["/0.gz", "/1.gz"].map((file) => server.requests.filter((path) => path === file).length).join();
  };
  expect([await downloadsAfterLoad(), await downloadsAfterLoad()]).toEqual(["1,1", "1,1"]);
  await page.evaluate(async (hash) => {
    const cache = await caches.open("msm-wasm-tables");
    await cache.put(`https://msm-wasm.invalid/${encodeURIComponent(hash)}`, new Response("damaged"));
  }, integrity[1]);
  expect([await downloadsAfterLoad(), await downloadsAfterLoad()]).toEqual(["1,2", "1,2"]);

  const areCached = () => page.evaluate((hashes) => Promise.all(hashes.map(lib.isCached)), integrity);
  expect(await areCached()).toEqual([true, true]);
  await page.evaluate((keep) => lib.clearCache({ keep }), [integrity[0]]);
  expect([await areCached(), await downloadsAfterLoad()]).toEqual([[true, false], "1,3"]);
  expect(await open(page, ["/0.gz", "/cut.gz"])).toMatch(/^BAD_FILE: The gzip data is damaged or cut short/);
});

test("gzip may have many members, empty ones, and signatures among its data", async ({ visit, page }) => {
  const members = (parts, level) => Buffer.concat(parts.map((part) => gzipSync(part, { level })));
  // The last bytes of a key are its contributions, which the prover passes over.
  const marked = Buffer.from(KEY).fill(Uint8Array.of(0x1f, 0x8b, 8, 0, 0), KEY.length - 40);
  const files = [
    members(cut(KEY, 1, 1, 700, 20_000)),
    members(cut(marked, ...range(28, 1).map((i) => 1000 * i)), 0),
  ];
  await visit({ routes: { "/0": files[0], "/1": files[1] } });
  expect(await open(page, "/0", { integrity: integrityOf(KEY) })).toBe("opened");
  expect(await open(page, "/1", { integrity: integrityOf(marked) })).toBe("opened");
  const inCrumbs = async (integrity) => {
    const { createProver } = await import("/dist/browser/groth16.js");
    const bytes = new Uint8Array(await (await fetch("/1")).arrayBuffer());
    async function* crumbs() {
      for (let at = 0, size = 1; at < bytes.length; at += size, size = (size % 7) + 1)
        yield bytes.subarray(at, at + size);
    }
    return (await createProver(crumbs(), { integrity, mode: "inline" })).dispose();
  };
  await page.evaluate(inCrumbs, integrityOf(marked));
});

test("a large download needs no room in Blob storage", async ({ visit, page }) => {
  const { bytes, parts } = noiseKey("bn254", 30_000);
  await visit({ routes: { "/key": gzipSync(KEY), "/large": bytes } });
  const hash = await page.evaluate(async () => {
    Blob.prototype.arrayBuffer = () => Promise.reject(new DOMException("No room", "NotReadableError"));
    const { readZkey } = await import("/dist/browser/files.js");
    const digest = await crypto.subtle.digest("SHA-256", await (await readZkey("/large")).points.b2.bytes());
    return `sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}`;
  });
  expect([hash, await open(page, "/key")]).toEqual([integrityOf(parts.b2), "opened"]);
});

test("a wrong key in the browser's HTTP cache is asked for again", async ({ visit, page }) => {
  const server = await visit();
  let file = KEY.subarray(0, 9000);
  server.routes["/key"] = (_request, response) =>
    response.setHeader("Cache-Control", "max-age=3600").end(file);
  for (const [path, options] of [
    ["/key?pinned", { integrity: integrityOf(KEY) }],
    ["/key?plain", {}],
  ]) {
    file = KEY.subarray(0, 9000);
    expect(await open(page, path, options)).toMatch(/^BAD_FILE/);
    file = KEY;
    expect(await open(page, path, options)).toBe("opened");
  }
});
