// A Groth16 key as the prover gets it: from any source, in any packing, and through the cache.
import * as fs from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { clearCache } from "msm-wasm";
import { createEngine } from "msm-wasm/bn254";
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
  vi,
} from "vitest";
import { openKey } from "../../js/groth16/key.ts";
import { unpack } from "../../js/source/gzip.ts";
import { serve } from "../../tooling/server.ts";
import { circuit } from "../circuits/index.ts";
import { scratchFolder } from "../cli/harness.ts";
import { expectRefusal, MIB, streamOf } from "../engine/support.ts";
import { container, integrityOf, le, noiseKey, ptau, u32 } from "./samples.ts";

// What the build does for Node's bundles.
vi.mock("../../js/platform/current.browser.ts", () => import("../../js/platform/current.node.ts"));
vi.mock("../../js/source/disk.browser.ts", () => import("../../js/source/disk.node.ts"));
vi.mock("../../js/source/inflate.browser.ts", () => import("../../js/source/inflate.node.ts"));
vi.mock("../../js/source/spool.browser.ts", () => import("../../js/source/spool.node.ts"));

const folder = scratchFolder();
const KEY = noiseKey();
const cut = (bytes, ...edges) => [0, ...edges].map((start, i) => bytes.subarray(start, edges[i]));
let engine;
let server;
let started;
let files = 0;

beforeAll(async () => {
  [engine, server] = await Promise.all([createEngine({ mode: "inline" }), serve({})]);
});
afterAll(() => Promise.all([engine.dispose(), server.close()]));
beforeEach(() => {
  started = [];
});

/** One engine hashes for every test, and stands in for any curve's. */
async function open(source, options) {
  const { key } = await openKey(
    source,
    { signal: new AbortController().signal, ...options },
    async (curve) => {
      const record = { curve, isDisposed: false };
      started.push(record);
      return Object.create(engine, { dispose: { value: () => Object.assign(record, { isDisposed: true }) } });
    },
  );
  onTestFinished(key.close);
  return key;
}

function urlOf(route) {
  const path = `/${files++}.zkey`;
  server.routes[path] = route;
  return new URL(path, server.origin);
}

function pathOf(bytes) {
  const path = join(folder, `${files++}.zkey`);
  fs.writeFileSync(path, bytes);
  return path;
}

const downloads = (url) => server.requests.filter((path) => path === url.pathname).length;

async function expectContent(key, { parts } = KEY) {
  expect(parts.points.equals(Buffer.concat(Object.values(key.points)))).toBe(true);
  for (const [name, { read, count, recordBytes }] of Object.entries(key.sections)) {
    expect(parts[name].equals(await read(0, count)), name).toBe(true);
    expect(parts[name].subarray(recordBytes, 2 * recordBytes).equals(await read(1, 1)), name).toBe(true);
  }
}

const SOURCES = {
  bytes: (bytes) => bytes,
  Blob: (bytes) => new Blob([bytes]),
  path: pathOf,
  URL: urlOf,
  "URL as a string": (bytes) => urlOf(bytes).href,
  stream: (bytes) => streamOf(bytes, { sizes: [1, 50, 4099] }),
  "Node stream": (bytes) => Readable.from([bytes]),
};
const PACKINGS = {
  plain: () => [KEY.bytes],
  gzipped: () => [gzipSync(KEY.bytes)],
  "in chunks": () => cut(KEY.bytes, 2, 2, 700, 5001),
  "in gzipped chunks": () => cut(KEY.bytes, 2, 700, 5001).map((chunk) => gzipSync(chunk)),
  "gzipped, then cut": () => cut(gzipSync(KEY.bytes), 100, 5001),
  "with its header last": () => [container("zkey", KEY.sections.toReversed())],
};

describe.each(Object.entries(PACKINGS))("a key that is %s", (_, pack) => {
  test.each(Object.entries(SOURCES))("is read from a %s, and checked", async (_, sourceOf) => {
    const chunks = pack();
    const given = (list) => (chunks.length > 1 ? list : list[0]);
    const fractions = [];
    const onProgress = (fraction) => fractions.push(fraction);
    const integrity = chunks.map(integrityOf);
    const key = await open(given(chunks.map((chunk) => sourceOf(chunk))), {
      integrity: given(integrity),
      onProgress,
    });
    expect(key).toMatchObject({ curve: "bn254", nVars: 40, nPublic: 1, domainSize: 8 });
    await expectContent(key);
    expect(fractions.at(-1)).toBeCloseTo(1);

    const wrong = given(integrity.with(-1, integrityOf("another")));
    await expectRefusal(
      open(given(chunks.map((chunk) => sourceOf(chunk))), { integrity: wrong }),
      "BAD_FILE",
      /but integrity is/,
    );
    expect(started.map(({ isDisposed }) => isDisposed)).toEqual([false, true]);
  });
});

test("the points of a real key are those that snarkjs exports", async () => {
  const { zkey, verificationKey } = circuit("chain");
  const { points, sections, nPublic } = await open(zkey);
  const decimals = async (group, bytes) =>
    JSON.stringify(await engine[group].convert(bytes, { format: "snarkjs", output: "bigint" }), (_, value) =>
      typeof value === "bigint" ? String(value) : value,
    ).match(/\b\d+\b/g);
  const { vk_alpha_1, vk_beta_2, vk_gamma_2, vk_delta_2, IC } = verificationKey;
  const affine = (list) => list.map((point) => point.slice(0, 2)).flat(2);
  expect(nPublic).toBe(verificationKey.nPublic);
  expect(await decimals("g1", [points.alpha1, sections.ic.content])).toEqual(affine([vk_alpha_1, ...IC]));
  expect(await decimals("g2", [points.beta2, points.gamma2, points.delta2])).toEqual(
    affine([vk_beta_2, vk_gamma_2, vk_delta_2]),
  );
});

test("the engine starts while the rest downloads, and an abort ends both", async () => {
  const controller = new AbortController();
  const stream = streamOf(noiseKey("bls12-381").bytes.subarray(0, 600), { stall: true });
  const opening = open(stream, { signal: controller.signal }).catch((error) => error);
  await expect.poll(() => started).toEqual([{ curve: "bls12-381", isDisposed: false }]);
  controller.abort("stop");
  expect(await opening).toBe("stop");
  expect([started[0].isDisposed, stream.state.isCancelled]).toEqual([true, true]);
});

test("a large download is fetched once, and its temporary file has no name", async () => {
  const temporary = fs.mkdtempSync(join(folder, "tmp"));
  vi.stubEnv("TMPDIR", temporary);
  onTestFinished(vi.unstubAllEnvs);
  const large = noiseKey("bn254", 30_000);
  const url = urlOf(large.bytes);
  const key = await open(url);
  await expectContent(key, large);
  await expectContent(key, large);
  expect([downloads(url), fs.readdirSync(temporary)]).toEqual([1, []]);
  await key.close();
  await expectRefusal(key.sections.a.read(0, 1), "LOAD_FAILED");
  fs.rmdirSync(temporary);
  await expectRefusal(open(url), "LOAD_FAILED", /TMPDIR/);
});

test("records past 2 and 4 GiB of one section are read, and so are the sections behind it", async () => {
  const count = Math.ceil((4.5 * 2 ** 30) / 44);
  const head = Buffer.concat([
    Buffer.from("zkey"),
    u32(1),
    u32(9),
    u32(4),
    le(4 + 44 * count, 8),
    u32(count),
  ]);
  const tail = container(
    "zkey",
    KEY.sections.filter(([id]) => id !== 4),
  ).subarray(12);
  const path = pathOf(head);
  // Unwritten ranges of a file take no space.
  const file = fs.openSync(path, "r+");
  const marked = [2 ** 31, 2 ** 32].map((edge) => Math.floor(edge / 44));
  for (const index of marked) fs.writeSync(file, le(index, 44), 0, 44, head.length + 44 * index);
  fs.writeSync(file, tail, 0, tail.length, head.length + 44 * count);
  fs.closeSync(file);

  const { sections } = await open(path);
  expect(sections.coefficients.count).toBe(count);
  for (const index of marked)
    expect(le(index, 44).equals(await sections.coefficients.read(index, 1))).toBe(true);
  expect(KEY.parts.h.equals(await sections.h.read(0, 8))).toBe(true);
});

test.each([
  ["written over", (path) => fs.writeFileSync(path, KEY.bytes.with(900, 0))],
  ["cut short", (path) => fs.truncateSync(path, 2000)],
  ["replaced", (path) => fs.renameSync(pathOf(KEY.bytes), path)],
  ["removed", fs.rmSync],
])("a file that is %s between two reads is refused", async (_, change) => {
  const path = pathOf(KEY.bytes);
  fs.utimesSync(path, 1, 1);
  const keys = [await open(path), await open(await fs.openAsBlob(path))];
  for (const key of keys) await expectContent(key);
  change(path);
  for (const key of keys) await expectRefusal(key.sections.h.read(0, 1), "BAD_FILE", /has changed/);
});

describe("a key that cannot serve is refused with the cause", () => {
  const replacing = (id, edit) =>
    container(
      "zkey",
      KEY.sections.map((section) => (section[0] === id ? edit(section) : section)),
    );
  const gzipped = gzipSync(KEY.bytes);

  test.each([
    ["no chunks", [], /it is empty/],
    ["a gzipped ptau", gzipSync(ptau()), /it is a ptau file/],
    [
      "an endless web page",
      streamOf(Buffer.from("<!doctype html>".padEnd(600)), { stall: true }),
      /web page/,
    ],
    ["PLONK's", replacing(1, () => [1, u32(2)]), /for PLONK/],
    ["a domain of 7", replacing(2, (header) => header.with(7, u32(7))), /domain of 7/],
    ["no header points", replacing(2, (header) => header.slice(0, -1)), /header .* cut short/],
    [
      "too many coefficients",
      replacing(4, (section) => section.with(1, u32(2 ** 32 - 1))),
      /section 4 .* 4294967295 items/,
    ],
    ["a chunk left out", cut(KEY.bytes, 3000, 6000).toSpliced(1, 1), /cut short|damaged/],
    ["gzip that is cut short", gzipped.subarray(0, -9), /gzip data is damaged or cut short/],
    ["gzip with a flipped bit", gzipped.with(3000, gzipped[3000] ^ 1), /gzip data is damaged/],
  ])("%s", async (_, source, cause) => {
    await expectRefusal(open(source), "BAD_FILE", cause);
    expect(started.filter(({ isDisposed }) => !isDisposed)).toEqual([]);
  });

  test("without any one section, or cut where any section ends", async () => {
    for (const [i, [id]] of KEY.sections.entries()) {
      const lacking = container("zkey", KEY.sections.toSpliced(i, 1));
      await expectRefusal(open(lacking), "BAD_FILE", new RegExp(`section ${id} .* is missing`));
      const short = KEY.bytes.subarray(0, container("zkey", KEY.sections.slice(0, i)).length);
      await expectRefusal(open(short), "BAD_FILE", new RegExp(`after ${i} of its 9 sections, is cut short`));
    }
  });

  test("options that do not fit", async () => {
    await expectRefusal(open(KEY.bytes, { cache: true }), "BAD_OPTION", /needs integrity/);
    await expectRefusal(
      open(cut(KEY.bytes, 9), { integrity: integrityOf(KEY.bytes) }),
      "BAD_OPTION",
      /array of 2/,
    );
    await expectRefusal(open([KEY.bytes, 7]), "BAD_OPTION", /^Chunk 1 /);
  });
});

test("gzip stops at its limit, long before its end", async () => {
  const member = gzipSync(Buffer.alloc(MIB));
  const bomb = Buffer.concat(Array(4096).fill(member));
  const members = Array(4096).fill(member);
  const unpacking = (async () => {
    for await (const _ of unpack({ next: async () => members.pop() }));
  })();
  await expectRefusal(unpacking, "BAD_FILE", /limit of 268435456 bytes/);
  expect(members.length).toBeGreaterThan(3500);
  await expectRefusal(open(bomb), "BAD_FILE", /Not a zkey file/);
});

describe("the cache", () => {
  const entries = new Map();
  const options = { cache: true, integrity: integrityOf(KEY.bytes) };
  /** Where the first release keeps a table. */
  const name = `https://msm-wasm.invalid/${encodeURIComponent(options.integrity)}`;
  const store = {
    match: async (key) => entries.get(key) && new Response(entries.get(key)),
    put: async (key, response) => void entries.set(key, await response.bytes()),
    delete: async (key) => entries.delete(key),
    keys: async () => Array.from(entries.keys(), (url) => ({ url })),
  };

  beforeEach(() => {
    entries.clear();
    const only = (value) => async (cache) => cache === "msm-wasm-tables" && value();
    vi.stubGlobal("caches", { open: only(() => store), delete: only(() => entries.clear()) });
  });
  afterEach(vi.unstubAllGlobals);

  test("serves each chunk from the second time on, until it is cleared", async () => {
    const chunks = cut(gzipSync(KEY.bytes), 5000);
    const urls = chunks.map(urlOf);
    for (const expected of [1, 1, 2]) {
      if (expected === 2) await clearCache();
      await expectContent(await open(urls, { cache: true, integrity: chunks.map(integrityOf) }));
      expect(urls.map(downloads)).toEqual([expected, expected]);
    }
  });

  test("never serves a damaged entry, but fetches and replaces it", async () => {
    const places = [0, 45, ...Object.values(KEY.parts).map((part) => KEY.bytes.indexOf(part))];
    const damaged = [
      ...places.map((at) => KEY.bytes.with(at, KEY.bytes[at] ^ 4)),
      Buffer.from(KEY.bytes).fill(0, 4096, 8192),
      KEY.bytes.subarray(0, 5000),
      new Uint8Array(),
      noiseKey("bls12-381").bytes,
    ];
    for (const entry of damaged) {
      started = [];
      entries.set(name, entry);
      const url = urlOf(KEY.bytes);
      await expectContent(await open(url, options));
      expect([downloads(url), KEY.bytes.equals(entries.get(name))]).toEqual([1, true]);
      expect(started.filter(({ isDisposed }) => !isDisposed)).toEqual([
        { curve: "bn254", isDisposed: false },
      ]);
    }
  });

  test("keeps nothing of a wrong download or an aborted write", async () => {
    await expectRefusal(open(urlOf(KEY.bytes.with(5000, 0)), options), "BAD_FILE", /integrity/);
    const controller = new AbortController();
    const put = vi.spyOn(store, "put").mockImplementationOnce((key, response) => {
      controller.abort("stop");
      return store.put(key, response);
    });
    onTestFinished(() => put.mockRestore());
    await expect(open(urlOf(KEY.bytes), { ...options, signal: controller.signal })).rejects.toBe("stop");
    await expect(put.mock.results[0].value).rejects.toThrow();
    expect(entries.size).toBe(0);
  });

  test("keeps its entry when the engine cannot start", async () => {
    entries.set(name, KEY.bytes);
    const start = () => createEngine({ mode: "inline", locateWasm: () => new Uint8Array(1) });
    const signal = new AbortController().signal;
    await expectRefusal(openKey(urlOf(KEY.bytes), { ...options, signal }, start), "LOAD_FAILED");
    expect(entries.size).toBe(1);
  });

  test("may be full", async () => {
    vi.spyOn(store, "put").mockRejectedValueOnce(new Error("Quota exceeded"));
    await expectContent(await open(urlOf(KEY.bytes), options));
    expect(entries.size).toBe(0);
  });
});
