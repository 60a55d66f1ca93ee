// Releases 0.1 and 0.2 left entries of this form in visitors' browsers, and every later one must use them.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { circuit } from "../circuits/index.ts";
import { refusedOf, witness } from "../files/broken-keys.ts";
import { integrityOf } from "../files/samples.ts";
import { encodePoint } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { test } from "./engine-page.ts";

/** The file as it was downloaded, under its own hash, with no headers. */
async function storeAsReleased(page, file) {
  const store = async ({ integrity, bytes }) => {
    const cache = await caches.open("msm-wasm-tables");
    await cache.put(`https://msm-wasm.invalid/${encodeURIComponent(integrity)}`, new Response(bytes));
    return integrity;
  };
  return page.evaluate(store, { integrity: integrityOf(file), bytes: Uint8Array.from(file) });
}

test("a table that a release cached gives the right sum with no download", async ({ visit, page }) => {
  const server = await visit();
  const file = readFileSync(new URL("../fixtures/tables/bls12-377-g1-bgmw.table", import.meta.url));
  const summing = async (integrity) => {
    const engine = await lib.createEngine({ threads: 2, timeoutMs: 120_000 });
    const table = await engine.g1.loadTable(new URL("/gone", location.href), { integrity, cache: true });
    return [await lib.isCached(integrity), await table.msm([100n, 10n, 1n])];
  };
  const group = groupNamed("bls12-377/g1");
  // The table's points are 3, 0 and -5 times the generator.
  const expected = Uint8Array.from(encodePoint(group, "arkworks", group.pointOf(295n)));
  expect(await page.evaluate(summing, await storeAsReleased(page, file))).toEqual([true, expected]);
  expect(server.requests).not.toContain("/gone");
});

const KEY = readFileSync(circuit("chain").zkey);

for (const [form, chunks] of Object.entries({
  plain: [KEY],
  gzipped: [gzipSync(KEY)],
  chunked: [gzipSync(KEY.subarray(0, 9001)), gzipSync(KEY.subarray(9001))],
})) {
  test(`a ${form} key that a release cached proves with no download`, async ({ visit, page }) => {
    const server = await visit();
    const integrity = await Promise.all(chunks.map((chunk) => storeAsReleased(page, chunk)));
    const proving = async ({ integrity, witness }) => {
      const { createProver } = await import("/dist/browser/groth16.js");
      const urls = integrity.map(() => "/gone");
      const prover = await createProver(urls, { integrity, cache: true, timeoutMs: 120_000 });
      return prover.prove(witness);
    };
    const outcome = await page.evaluate(proving, { integrity, witness: Uint8Array.from(witness) });
    expect(await refusedOf([{ title: form, ...outcome }])).toEqual([]);
    expect(server.requests).not.toContain("/gone");
  });
}
