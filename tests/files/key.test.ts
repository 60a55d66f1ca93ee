// A Groth16 key as the prover gets it: from any source, in any packing, and through the cache.
import * as fs from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { clearCache, isCached } from "msm-wasm";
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
import { survey } from "../../js/keys/stored.ts";
import { unpack } from "../../js/source/gzip.ts";
import { makeLargeKey } from "../../tooling/large-key.ts";
import { serve } from "../../tooling/server.ts";
import { circuit } from "../circuits/index.ts";
import { scratchFolder } from "../cli/harness.ts";
import { expectRefusal, MIB, streamOf, watchWorkers } from "../engine/support.ts";
import { packed, sectionsOf, startProver } from "../groth16/support.ts";
import { full } from "../support/environment.ts";
import { container, integrityOf, noiseKey, ptau, u32 } from "./samples.ts";

// What the build does for Node's bundles.
vi.mock("../../js/source/inflate.browser.ts", () => import("../../js/source/inflate.node.ts"));

const folder = scratchFolder();
const chain = circuit("chain");
const KEY = fs.readFileSync(chain.zkey);
const PACKED = await packed(KEY);
const SECTIONS = sectionsOf(KEY).toSorted(([a], [b]) => a - b);
const cut = (bytes, ...edges) => [0, ...edges].map((start, i) => bytes.subarray(start, edges[i]));
let server;
let files = 0;

beforeAll(async () => {
  server = await serve({});
});
afterAll(() => server.close());

const open = (source, options) => startProver(source, { mode: "inline", threads: undefined, ...options });

/** A proof passes its own check only if every part of the key has been read right. */
async function expectProof(opening) {
  const prover = await opening;
  expect(prover.verificationKey.IC).toEqual(chain.verificationKey.IC);
  expect((await prover.prove(chain.wtns)).publicSignals).toEqual(chain.publicSignals);
  await prover.dispose();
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
  plain: () => [KEY],
  gzipped: () => [gzipSync(KEY)],
  "in chunks": () => cut(KEY, 2, 2, 700, 5001),
  "in gzipped chunks": () => cut(KEY, 2, 700, 5001).map((chunk) => gzipSync(chunk)),
  "gzipped, then cut": () => cut(gzipSync(KEY), 100, 5001),
  "with its header last": () => [container("zkey", SECTIONS.toReversed())],
  packed: () => [PACKED],
  "packed, in chunks": () => cut(PACKED, 3, 5001),
};

describe.each(Object.entries(PACKINGS))("a key that is %s", (packing, pack) => {
  const turn = Object.keys(PACKINGS).indexOf(packing);
  test.each(Object.entries(SOURCES).filter((_, i) => full || (i + turn) % 3 === 0))(
    "is read from a %s, and checked",
    async (_, sourceOf) => {
      const chunks = pack();
      const given = (list) => (chunks.length > 1 ? list : list[0]);
      const sources = () => given(chunks.map((chunk) => sourceOf(chunk)));
      const fractions = [];
      const onProgress = (fraction) => fractions.push(fraction);
      const integrity = chunks.map(integrityOf);
      await expectProof(open(sources(), { integrity: given(integrity), onProgress }));
      expect(fractions.at(-1)).toBe(1);
      const wrong = given(integrity.with(-1, integrityOf("another")));
      await expectRefusal(open(sources(), { integrity: wrong }), "BAD_FILE", /but integrity is/);
    },
  );
});

test("a key's points are read without those at infinity, each with its place", async () => {
  const { bytes, parts } = noiseKey("bls12-381", 30_000);
  const absent = [0, 1, 10_921, 10_922, 29_999];
  const start = bytes.indexOf(parts.a);
  for (const place of absent) bytes.fill(0, start + 96 * place, start + 96 * place + 96);
  const { signal } = new AbortController();
  const { header, read } = await survey(bytes, signal);
  expect(header.points).toEqual({ a: 30_000 - absent.length, b2: 30_000, c: 29_998, h: 8 });
  for await (const { name, runs } of (await read(signal)).sections) {
    if (name !== "a") continue;
    for await (const { records, places } of runs) {
      expect(absent.filter((place) => places.includes(place))).toEqual([]);
      const expected = Array.from(places, (place) => parts.a.subarray(96 * place, 96 * place + 96));
      expect(Buffer.concat(expected).equals(records)).toBe(true);
    }
  }
});

test("the engine starts while the rest downloads, and an abort ends both", async () => {
  const [controller, workers] = [new AbortController(), watchWorkers()];
  const stream = streamOf(KEY.subarray(0, KEY.length / 2), { stall: true });
  const opening = startProver(stream, { signal: controller.signal }).catch((error) => error);
  await expect.poll(() => workers.alive.size, { timeout: 60_000 }).toBe(2);
  controller.abort("stop");
  expect([await opening, stream.state.isCancelled]).toEqual(["stop", true]);
  await workers.allGone();
});

describe("a key that does not fit in memory", () => {
  const maxMemory = 16 * MIB;
  let large;
  beforeAll(async () => {
    large = await makeLargeKey(15, folder);
    large.bytes = fs.readFileSync(large.zkey);
  });

  test("is fetched once, and its temporary file has no name", async () => {
    const temporary = fs.mkdtempSync(join(folder, "tmp"));
    vi.stubEnv("TMPDIR", temporary);
    onTestFinished(vi.unstubAllEnvs);
    const url = urlOf(large.bytes);
    const prover = await open(url, { maxMemory });
    for (const _ of "12") await prover.prove(large.wtns);
    expect([prover.info.resident, downloads(url), fs.readdirSync(temporary)]).toEqual([false, 1, []]);
    fs.rmdirSync(temporary);
    await expectRefusal(open(url, { maxMemory }), "LOAD_FAILED", /TMPDIR/);
    expect((await open(url)).info.resident).toBe(true);
  });

  test.each([
    ["written over", (path) => fs.writeFileSync(path, large.bytes.with(900, 0))],
    ["cut short", (path) => fs.truncateSync(path, 2000)],
    ["replaced", (path) => fs.renameSync(pathOf(large.bytes), path)],
    ["removed", fs.rmSync],
  ])("is refused once its file is %s", async (_, change) => {
    const path = pathOf(large.bytes);
    fs.utimesSync(path, 1, 1);
    const provers = [await open(path, { maxMemory }), await open(await fs.openAsBlob(path), { maxMemory })];
    change(path);
    for (const prover of provers) await expectRefusal(prover.prove(large.wtns), "BAD_FILE", /has changed/);
  });
});

describe("a key that cannot serve is refused with the cause", () => {
  const editing = (id, edit) =>
    container(
      "zkey",
      SECTIONS.map(([each, body]) => [each, each === id ? edit(Buffer.from(body)) : body]),
    );
  const writing = (value, at) => (body) => body.fill(u32(value), at, at + 4);
  const gzipped = gzipSync(KEY);

  test.each([
    ["no chunks", [], /it is empty/],
    ["a gzipped ptau", gzipSync(ptau()), /it is a ptau file/],
    [
      "an endless web page",
      streamOf(Buffer.from("<!doctype html>".padEnd(600)), { stall: true }),
      /web page/,
    ],
    ["PLONK's", editing(1, writing(2, 0)), /for PLONK/],
    ["a domain of 7", editing(2, writing(7, 80)), /domain of 7/],
    ["no header points", editing(2, (body) => body.subarray(0, 84)), /header .* cut short/],
    ["too many coefficients", editing(4, writing(2 ** 32 - 1, 0)), /section 4 .* 4294967295 items/],
    ["a chunk left out", cut(KEY, 3000, 6000).toSpliced(1, 1), /cut short|damaged|Coefficient/],
    ["gzip that is cut short", gzipped.subarray(0, -9), /gzip data is damaged or cut short/],
    ["gzip with a wrong checksum", gzipped.with(-6, gzipped.at(-6) ^ 1), /gzip data is damaged/],
  ])("%s", async (_, source, cause) => {
    await expectRefusal(open(source), "BAD_FILE", cause);
  });

  test("without any one section, or cut where any section ends", async () => {
    const needed = SECTIONS.slice(0, 9);
    for (const [i, [id]] of needed.entries()) {
      const lacking = container("zkey", needed.toSpliced(i, 1));
      await expectRefusal(open(lacking), "BAD_FILE", new RegExp(`section .*${id}.* is missing`));
      const short = container("zkey", needed).subarray(0, container("zkey", needed.slice(0, i)).length);
      await expectRefusal(open(short), "BAD_FILE", new RegExp(`after ${i} of its 9 sections, is cut short`));
    }
  });

  test("options that do not fit", async () => {
    await expectRefusal(open(KEY, { cache: true }), "BAD_OPTION", /needs integrity/);
    await expectRefusal(open(cut(KEY, 9), { integrity: integrityOf(KEY) }), "BAD_OPTION", /array of 2/);
    await expectRefusal(open([KEY, 7]), "BAD_OPTION", /^Chunk 1 /);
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
  const options = { cache: true, integrity: integrityOf(KEY) };
  /** Where the first release keeps a table. */
  const nameOf = (bytes) => `https://msm-wasm.invalid/${encodeURIComponent(integrityOf(bytes))}`;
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
    const chunks = cut(gzipSync(KEY), 5000);
    const urls = chunks.map(urlOf);
    for (const expected of [1, 1, 2]) {
      if (expected === 2) await clearCache();
      await expectProof(open(urls, { cache: true, integrity: chunks.map(integrityOf) }));
      expect(urls.map(downloads)).toEqual([expected, expected]);
    }
  });

  test.each([KEY, gzipSync(KEY)])(
    "opens an entry as release 0.2 wrote it: the file as it came",
    async (file) => {
      entries.set(nameOf(file), file);
      const url = urlOf(file);
      await expectProof(open(url, { cache: true, integrity: integrityOf(file) }));
      expect(downloads(url)).toBe(0);
    },
  );

  test("never serves a damaged entry, but fetches and replaces it", async () => {
    const places = [
      0,
      45,
      ...SECTIONS.map(([, body]) => body.byteOffset - KEY.byteOffset + (body.length >> 1)),
    ];
    const damaged = [
      ...places.map((at) => KEY.with(at, KEY[at] ^ 4)),
      Buffer.from(KEY).fill(0, 4096, 8192),
      KEY.subarray(0, 5000),
      new Uint8Array(),
      fs.readFileSync(circuit("chain", "bls12-381").zkey),
    ];
    for (const entry of damaged) {
      entries.set(nameOf(KEY), entry);
      const url = urlOf(KEY);
      await expectProof(open(url, options));
      expect([downloads(url), KEY.equals(entries.get(nameOf(KEY)))]).toEqual([1, true]);
    }
  });

  test("keeps a packed key's roots beside it, and gets over any damage to them", async () => {
    const [url, pinned] = [urlOf(PACKED), { cache: true, integrity: integrityOf(PACKED) }];
    await expectProof(open(url, pinned));
    const [name, ...others] = [...entries.keys()].filter((key) => key !== nameOf(PACKED));
    const roots = Buffer.from(entries.get(name));
    expect([others, await isCached(pinned.integrity)]).toEqual([[], true]);
    const flipped = [0, 40, roots.length >> 1, roots.length - 1].map((at) => roots.with(at, roots[at] ^ 1));
    for (const entry of [roots, ...flipped, roots.subarray(0, -32), new Uint8Array()]) {
      entries.set(name, entry);
      await expectProof(open(url, pinned));
      expect(roots.equals(entries.get(name))).toBe(true);
    }
    expect(downloads(url)).toBe(1);
  });

  test("keeps nothing of a wrong download", async () => {
    await expectRefusal(open(urlOf(KEY.with(5000, KEY[5000] ^ 1)), options), "BAD_FILE", /integrity/);
    expect(entries.size).toBe(0);
  });

  test("keeps its entry when the engine cannot start", async () => {
    entries.set(nameOf(KEY), KEY);
    await expectRefusal(open(urlOf(KEY), { ...options, locateWasm: () => new Uint8Array(1) }), "LOAD_FAILED");
    expect(entries.size).toBe(1);
  });

  test("may be full", async () => {
    vi.spyOn(store, "put").mockRejectedValueOnce(new Error("Quota exceeded"));
    await expectProof(open(urlOf(KEY), options));
    expect(entries.size).toBe(0);
  });
});
