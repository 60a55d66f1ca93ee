// What reading a key leaves to the browser: its Blobs, its gzip and its Cache Storage.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { buildSync } from "esbuild";
import { noiseKey } from "../files/samples.ts";
import { full, root } from "../support/environment.ts";
import { test } from "./engine-page.ts";

const hashOf = (bytes) => createHash("sha256").update(bytes).digest("base64");
const { bytes, parts } = noiseKey("bn254", full ? 40_000 : 400);
const edge = bytes.indexOf(parts.b2) + 1001;
const chunks = [bytes.subarray(0, edge), bytes.subarray(edge)].map((chunk) => gzipSync(chunk, { level: 1 }));
const integrity = chunks.map((chunk) => `sha256-${hashOf(chunk)}`);
const { outputFiles } = buildSync({
  entryPoints: [join(root, "js/groth16/key.ts")],
  bundle: true,
  format: "esm",
  write: false,
});
const routes = {
  "/key.js": outputFiles[0].text,
  "/0.gz": chunks[0],
  "/1.gz": chunks[1],
  "/cut.gz": chunks[1].subarray(0, -9),
};

/** Resolves to the hash of the section that straddles the chunks, or to the error's message. */
function hashOfB2(page, locations, options) {
  const read = async ([locations, options]) => {
    const [{ openKey }, { createEngine }] = await Promise.all([
      import("/key.js"),
      import("/dist/browser/bn254.js"),
    ]);
    const { signal } = new AbortController();
    try {
      const { key, engine } = await openKey(locations, { ...options, signal }, () =>
        createEngine({ mode: "inline" }),
      );
      const { read, count } = key.sections.b2;
      const hash = await crypto.subtle.digest("SHA-256", await read(0, count));
      await Promise.all([key.close(), engine.dispose()]);
      return btoa(String.fromCharCode(...new Uint8Array(hash)));
    } catch (error) {
      return `${error.code}: ${error.message}`;
    }
  };
  return page.evaluate(read, [locations, options]);
}

test("gzipped chunks of a key are fetched once, and a damaged entry again", async ({ visit, page }) => {
  const server = await visit({ routes });
  const downloadsAfterLoad = async () => {
    expect(await hashOfB2(page, ["/0.gz", "1.gz"], { integrity, cache: true })).toBe(hashOf(parts.b2));
    return server.requests.filter((path) => path === "/1.gz").length;
  };
  expect([await downloadsAfterLoad(), await downloadsAfterLoad()]).toEqual([1, 1]);
  await page.evaluate(async () => {
    const cache = await caches.open("msm-wasm-tables");
    await cache.put((await cache.keys())[1], new Response("damaged"));
  });
  expect([await downloadsAfterLoad(), await downloadsAfterLoad()]).toEqual([2, 2]);
  expect(await hashOfB2(page, ["/0.gz", "/cut.gz"])).toMatch(
    /^BAD_FILE: The gzip data is damaged or cut short/,
  );
});
