import { createHash } from "node:crypto";
import { expect } from "@playwright/test";
import { createEngine } from "msm-wasm/bls12-377";
import { generateInstance } from "msm-wasm/testing";
import { test } from "./engine-page.ts";

const N = 30_000;
let file;
let integrity;
let expected;

test.beforeAll(async () => {
  await using engine = await createEngine({ mode: "inline" });
  const instance = await generateInstance(engine.g1, { n: N, format: "arkworks", distribution: "bits" });
  const bases = await engine.g1.loadBases(instance.points, { format: "arkworks", validate: "none" });
  file = Buffer.concat(await Array.fromAsync(bases.exportTable()));
  integrity = `sha256-${createHash("sha256").update(file).digest("base64")}`;
  expected = instance.expected.join();
});

/** Resolves to the sum over the table, or to the code of the error. */
function loadCached(page) {
  const load = async ({ integrity, n }) => {
    const { g1, dispose } = await lib.createEngine({ threads: 2, timeoutMs: 120_000 });
    const scalars = await lib.generateScalars(g1, { n, distribution: "bits" });
    return g1
      .loadTable(new URL("/srs.table", location.href), { integrity, cache: true, scalarFormat: "le" })
      .then(async (table) => (await table.msm(scalars)).join())
      .catch((error) => error.code ?? String(error))
      .finally(dispose);
  };
  return page.evaluate(load, { integrity, n: N });
}

const downloads = (server) => server.requests.filter((path) => path === "/srs.table").length;
const countEntries = (page) =>
  page.evaluate(async () => (await (await caches.open("msm-wasm-tables")).keys()).length);

test("a reload makes no request for the table, until the cache is cleared", async ({ visit, page }) => {
  const server = await visit({ routes: { "/srs.table": file } });
  expect(await loadCached(page)).toBe(expected);
  await page.reload();
  expect(await loadCached(page)).toBe(expected);
  expect(downloads(server)).toBe(1);
  await page.evaluate(() => lib.clearCache());
  expect(await loadCached(page)).toBe(expected);
  expect(downloads(server)).toBe(2);
});

test("a damaged entry is dropped, fetched again and replaced", async ({ visit, page }) => {
  const server = await visit({ routes: { "/srs.table": file } });
  await loadCached(page);
  await page.evaluate(async () => {
    const cache = await caches.open("msm-wasm-tables");
    const [key] = await cache.keys();
    const bytes = new Uint8Array(await (await cache.match(key)).arrayBuffer());
    bytes[2_500_000] ^= 1;
    await cache.put(key, new Response(bytes));
  });
  expect([await loadCached(page), await loadCached(page)]).toEqual([expected, expected]);
  expect(downloads(server)).toBe(2);
});

test("a bad download is not stored", async ({ visit, page }) => {
  await visit({ routes: { "/srs.table": Uint8Array.from(file).with(-1, ~file.at(-1)) } });
  expect(await loadCached(page)).toBe("BAD_TABLE");
  expect(await countEntries(page)).toBe(0);
});

test("full storage is not fatal", async ({ visit, page, context }) => {
  const { origin } = await visit({ routes: { "/srs.table": file } });
  const devtools = await context.newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 100_000 });
  expect(await loadCached(page)).toBe(expected);
  expect(await countEntries(page)).toBe(0);
});

test("storage that refuses a file unread, or refuses to open, is not fatal", async ({ visit, page }) => {
  const server = await visit({ routes: { "/srs.table": file } });
  for (const [owner, method] of [
    ["Cache", "put"],
    ["CacheStorage", "open"],
  ]) {
    await page.evaluate(`${owner}.prototype.${method} = () => Promise.reject(new Error("Denied")); 0`);
    expect(await loadCached(page)).toBe(expected);
  }
  expect(downloads(server)).toBe(2);
});
