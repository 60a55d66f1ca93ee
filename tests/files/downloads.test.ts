// The faults of downloads, through the public calls.
import { readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { createEngine } from "msm-wasm/bls12-377";
import { readWtns, readZkey } from "msm-wasm/files";
import * as groth16 from "msm-wasm/groth16";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { serve } from "../../tooling/server.ts";
import { circuit } from "../circuits/index.ts";
import { bytesOf, expectRefusal, format, loadedInstance } from "../engine/support.ts";
import { brokenKeys, refusedOf, witness } from "./broken-keys.ts";
import { flaky } from "./network.ts";
import { proveFrom } from "./prove-from.mjs";
import { container, integrityOf, orderOf, range, u32, wtns } from "./samples.ts";

const KEY = readFileSync(circuit("chain").zkey);
let server;
let engine;
let served = 0;

beforeAll(async () => {
  [server, engine] = await Promise.all([serve({}), createEngine({ mode: "inline" })]);
});
afterAll(() => Promise.all([server.close(), engine.dispose()]));

function urlOf(route) {
  const path = `/${served++}`;
  server.routes[path] = route;
  return new URL(path, server.origin);
}

async function openProver(source, options) {
  await (await groth16.createProver(source, { mode: "inline", ...options })).dispose();
}

test("a key that is cut or stalled at any of a hundred places gives proofs that snarkjs accepts", async () => {
  const downloads = brokenKeys(server);
  const outcomes = await proveFrom(groth16, downloads, witness);
  expect([outcomes.length, await refusedOf(outcomes)]).toEqual([downloads.length, []]);
});

describe.each([
  ["is cut", {}],
  ["stalls", { stalls: true }],
  ["changes", { isStale: true }],
])("a download that %s", (_, { isStale, ...habits }) => {
  const options = { stallMs: 200, retries: 20 };
  const broken = (file, stale) =>
    urlOf(flaky(file, { ...habits, breaks: [20_000], stale: isStale && stale }));

  test("ends with the right points and the right table", async () => {
    const { points, bases, scalars, expected } = await loadedInstance(engine.g1, 300);
    const other = await loadedInstance(engine.g1, 400);
    const stalePoints = other.points.subarray(-300 * 96);
    const halves = [points.subarray(0, 96), broken(points.subarray(96), stalePoints)];
    expect(await engine.g1.msm(halves, scalars, { format, ...options })).toEqual(expected);
    const [file, stale] = await Promise.all([bases, other.bases].map((each) => bytesOf(each.exportTable())));
    await using table = await engine.g1.loadTable(broken(file, stale), options);
    expect(await table.msm(scalars, { scalarFormat: "le" })).toEqual(expected);
  });

  test("ends with the right file for a reader", async () => {
    const [file, stale] = [1, 2].map((first) => wtns(orderOf("bn254"), range(1000, first)));
    const { scalars } = await readWtns(broken(file, stale), options);
    expect(file.subarray(-32_000).equals(scalars)).toBe(true);
  });
});

test("a server that stays silent is given up, before or after its headers", async () => {
  const options = { stallMs: 50, retries: 1 };
  const stalling = () => urlOf(flaky(KEY, { breaks: Array(9).fill(5000), stalls: true }));
  for (const source of [urlOf(() => {}), stalling(), await fetch(stalling())]) {
    await expectRefusal(openProver(source, options), "LOAD_FAILED", /nothing came for 50 ms \(see stallMs\)/);
  }
});

test("one hash holds whether or not the server marks a .gz as an encoding", async () => {
  const packed = gzipSync(KEY);
  await openProver(urlOf(flaky(KEY, { isEncoded: true })), { integrity: integrityOf(KEY) });
  await openProver(urlOf(packed), { integrity: integrityOf(KEY) });
  await openProver(urlOf(packed), { integrity: integrityOf(packed) });
  await expectRefusal(openProver(urlOf(packed), { integrity: integrityOf("") }), "BAD_FILE", /integrity/);
});

test.each([false, true])("progress says what is done, and is true (encoded: %s)", async (isEncoded) => {
  const file = await bytesOf((await loadedInstance(engine.g1, 3000)).bases.exportTable());
  for (const [bytes, load] of [
    [KEY, openProver],
    [file, (...args) => engine.g1.loadTable(...args)],
  ]) {
    const heard = [];
    const onProgress = (fraction, detail) => heard.push({ fraction, ...detail });
    await load(urlOf(flaky(bytes, { isEncoded, breaks: [bytes.length >> 1] })), { onProgress });
    const midway = heard.filter(
      ({ phase, loaded }) => phase === "download" && loaded > 0 && loaded < bytes.length,
    );
    expect(midway.length).toBeGreaterThan(0);
    expect(heard.filter(({ total }) => total !== undefined && total !== bytes.length)).toEqual([]);
    expect(heard.at(-1)).toMatchObject({ fraction: 1, loaded: bytes.length, total: bytes.length });
    if (bytes === file) expect(midway.at(-1)).toMatchObject({ total: file.length });
    expect(midway.at(-1).fraction).toBeGreaterThan(0);
  }
});

test("Brotli, zk-email's chunks and a packed key are named", async () => {
  const brotli = brotliCompressSync(KEY.subarray(0, 2000));
  await expectRefusal(openProver(urlOf(brotli)), "BAD_FILE", /Brotli/);
  await expectRefusal(engine.g1.loadTable(brotli), "BAD_TABLE", /Brotli/);
  const chunks = ["zkyb", "zkyc"].map((magic) => container(magic, [[1, u32(1)]]));
  await expectRefusal(openProver(chunks), "BAD_FILE", /zk-email's chunks \(\.zkeyb\)/);
  await expectRefusal(readZkey(Buffer.from("894d534d4b45590a01000000", "hex")), "BAD_FILE", /a packed key/);
});

test.each(["1", new Date(Date.now() + 86_400_000).toUTCString()])(
  "a server's Retry-After of %s is obeyed, up to stallMs",
  async (value) => {
    // It refuses whoever comes back early.
    let isReady = false;
    const url = urlOf((_request, response) => {
      if (isReady) return response.end(KEY);
      setTimeout(() => {
        isReady = true;
      }, 500);
      response.writeHead(429, { "Retry-After": value }).end();
    });
    await expect(openProver(url, { retries: 1, stallMs: 3000 })).resolves.toBeUndefined();
  },
);
