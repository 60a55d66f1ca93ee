// The layer that every large file comes through.
import { createHash, randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { badFile } from "../../js/errors.ts";
import { clearCache, isCached } from "../../js/source/cache.ts";
import { readCompanion, writeCompanion } from "../../js/source/companion.ts";
import { Fingerprint } from "../../js/source/fingerprint.ts";
import { readAll } from "../../js/source/open.ts";
import { readTrusted } from "../../js/source/trusted.ts";
import { serve } from "../../tooling/server.ts";
import { expectRefusal, MIB, streamOf } from "../engine/support.ts";
import { full } from "../support/environment.ts";
import { brokenDownloads, flaky } from "./network.ts";
import { integrityOf } from "./samples.ts";

vi.mock("../../js/source/inflate.browser.ts", () => import("../../js/source/inflate.node.ts"));

const [FILE, STALE] = [randomBytes(50_000).fill(7, 0, 4), randomBytes(50_000).fill(8, 0, 4)];
const HALVES = [FILE.subarray(0, 20_000), FILE.subarray(20_000)];
let server;
let served = 0;
let hashed;

beforeAll(async () => {
  server = await serve({});
});
afterAll(() => server.close());

function urlOf(route) {
  const path = `/${served++}`;
  server.routes[path] = route;
  return new URL(path, server.origin);
}

function newHash() {
  const hash = createHash("sha256");
  const add = async (bytes) => {
    hashed += bytes.length;
    return { sha256: hash.update(bytes).copy().digest() };
  };
  return { add, free() {} };
}

const read = (source, options, consume = readAll) =>
  readTrusted(source, { name: "The file", newHash, ...options }, consume);
const expectFile = async (reading, title) => expect(FILE.equals(await reading), title).toBe(true);
const rangesOf = ({ log }) => log.map((headers) => headers.range);

test("a download that breaks anywhere, on any kind of server, ends with the right bytes", async () => {
  const left = brokenDownloads(server, FILE, STALE, full);
  const work = async () => {
    for (let next = left.pop(); next; next = left.pop()) {
      await expectFile(
        read(new URL(next.url), { integrity: next.integrity, stallMs: 100, retries: 50 }),
        next.title,
      );
    }
  };
  await Promise.all(Array.from({ length: 16 }, work));
});

describe("Range", () => {
  test.each([
    ["is used with a strong validator", {}, false, true],
    ["is used for a pinned file", { tag: null }, true, true],
    ["is not used with a weak validator", { tag: "weak" }, false, false],
    ["is not used with no validator", { tag: null }, false, false],
    ["is not used under an encoding", { isEncoded: true }, true, false],
  ])("%s", async (_, habits, isPinned, isUsed) => {
    const route = flaky(FILE, { ...habits, breaks: [30_000], stalls: true });
    const consume = vi.fn(readAll);
    await expectFile(
      read(urlOf(route), { integrity: isPinned ? integrityOf(FILE) : undefined, stallMs: 300 }, consume),
    );
    expect(rangesOf(route).at(-1)).toBe(isUsed ? "bytes=30000-" : undefined);
    expect("if-range" in route.log.at(-1)).toBe(isUsed && !isPinned);
    expect(consume).toHaveBeenCalledOnce();
  });

  test.each([
    ["starts elsewhere", () => [0, FILE.length]],
    ["ends early", (start) => [start, Math.min(start + 9000, FILE.length)]],
  ])("may get an answer that %s", async (_, edgesOf) => {
    const first = flaky(FILE, { breaks: [10_000] });
    const route = (request, response) => {
      if (!request.headers.range) return first(request, response);
      const [start, end] = edgesOf(Number.parseInt(request.headers.range.slice(6), 10));
      const headers = {
        ETag: `"${integrityOf(FILE)}"`,
        "Content-Range": `bytes ${start}-${end - 1}/${FILE.length}`,
      };
      response.writeHead(206, headers).end(FILE.subarray(start, end));
    };
    await expectFile(read(urlOf(route)));
  });
});

test("retries counts only the tries that get no further, and a 404 gets none", async () => {
  await expectFile(
    read(urlOf(flaky(FILE, { breaks: [1e4, 2e4, 3e4, 4e4], stalls: true })), { retries: 1, stallMs: 300 }),
  );
  for (const retries of [0, 2]) {
    const route = vi.fn((_, response) => response.writeHead(503).end());
    await expectRefusal(read(urlOf(route), { retries }), "LOAD_FAILED", /503/);
    expect(route).toHaveBeenCalledTimes(retries + 1);
  }
  await expectRefusal(read(new URL("/absent", server.origin)), "LOAD_FAILED", /404/);
  expect(server.requests.filter((path) => path === "/absent")).toHaveLength(1);
});

test("a cut that looks like the end is tried again, until the file ends there twice", async () => {
  const ending = (...lengths) =>
    vi.fn((_, response) => response.write(FILE.subarray(0, lengths.shift()), () => response.end()));
  const whole = async (file) => {
    const bytes = await readAll(file);
    if (bytes.length < FILE.length) throw badFile("It is cut short");
    return bytes;
  };
  for (const integrity of [integrityOf(FILE), undefined]) {
    await expectFile(read(urlOf(ending(9000, 30_000)), { integrity }, whole));
    const short = ending(9000, 9000);
    await expectRefusal(read(urlOf(short), { integrity }, whole), "BAD_FILE");
    expect(short).toHaveBeenCalledTimes(2);
  }
});

test("a file that changes with every request is given up, and a spent stream is not taken for empty", async () => {
  const changing = (request, response) => flaky(randomBytes(9000), { breaks: [5000] })(request, response);
  await expectRefusal(read(urlOf(changing)), "LOAD_FAILED", /changed during the download/);
  const once = (async function* () {
    yield FILE;
  })();
  const route = flaky(FILE, { stale: STALE, breaks: [5000], stalls: true });
  await expectRefusal(read([once, urlOf(route)], { stallMs: 300 }), "LOAD_FAILED", /only once/);
});

test("the network flows while the consumer is busy, into the next chunk but not without end", async () => {
  const large = Buffer.alloc(32 * MIB);
  let loaded = 0;
  const options = { stallMs: 1000, retries: 0, onProgress: (_, detail) => ({ loaded } = detail) };
  const size = await read([urlOf(FILE), urlOf(large)], options, async (file) => {
    const first = await file.next();
    await expect.poll(() => loaded, { timeout: 60_000 }).toBeGreaterThan(4 * MIB);
    await sleep(1200);
    expect(loaded).toBeLessThan(16 * MIB);
    return first.length + (await readAll(file)).length;
  });
  expect(size).toBe(FILE.length + large.length);
});

test.each([0, 100])(
  "a stream that gives nothing for ever after %d bytes cannot starve an abort",
  async (size) => {
    const endless = streamOf(FILE, { sizes: [size, ...Array(1e6).fill(0)] });
    const signal = AbortSignal.timeout(20);
    await expect(read(endless, { signal })).rejects.toMatchObject({ name: "TimeoutError" });
    expect(endless.state.chunks).toBeLessThan(1e6);
  },
);

test("the bytes do not wait for the hash, and their end does", async () => {
  const large = randomBytes(3 * MIB).fill(0, 0, 4);
  const { promise, resolve } = Promise.withResolvers();
  const lateHash = vi.fn(() => promise);
  await read(large, { integrity: integrityOf(large), newHash: lateHash }, async (file) => {
    let size = (await file.next()).length;
    expect(lateHash).not.toHaveBeenCalled();
    while (size < large.length) size += (await file.next()).length;
    const end = file.next();
    expect(await Promise.race([end, sleep(20, "waiting")])).toBe("waiting");
    resolve(newHash());
    expect(await end).toBeUndefined();
  });
});

describe("another file than the pinned one", () => {
  const integrity = integrityOf(FILE);

  test.each([
    ["reads it all", readAll],
    ["reads nothing", async () => {}],
    ["finds a fault", (file) => file.next().then(() => Promise.reject(badFile("A fault")))],
    ["finds a fault at once", () => Promise.reject(badFile("A fault"))],
  ])("is the error where the consumer %s", async (_, consume) => {
    for (const other of [STALE, gzipSync(STALE), gzipSync(FILE).subarray(0, -9)]) {
      await expectRefusal(read(streamOf(other), { integrity }, consume), "BAD_FILE", /but integrity is/);
    }
  });

  test("is not blamed for the fault of the pinned one", async () => {
    const consume = (file) => file.next().then(() => Promise.reject(badFile("A fault")));
    for (const same of [FILE, gzipSync(FILE)]) {
      await expectRefusal(read(streamOf(same), { integrity }, consume), "BAD_FILE", /^A fault/);
    }
  });

  test("is named among the chunks", async () => {
    const chunks = [gzipSync(HALVES[0]), Buffer.from("<!doctype html>")];
    await expectRefusal(
      read(chunks, { integrity: HALVES.map(integrityOf) }),
      "BAD_FILE",
      /^Chunk 1 .* HTML page/,
    );
  });
});

describe("the cache", () => {
  const entries = new Map();
  const cache = {
    match: async (key) => entries.get(key) && new Response(entries.get(key)),
    put: async (key, response) => void entries.set(key, await response.bytes()),
    delete: async (key) => entries.delete(key),
    keys: async () => Array.from(entries.keys(), (url) => ({ url })),
  };
  const keyOf = (bytes) => `https://msm-wasm.invalid/${encodeURIComponent(integrityOf(bytes))}`;
  beforeEach(() => {
    entries.clear();
    vi.stubGlobal("caches", { open: async () => cache, delete: async () => entries.clear() });
  });
  afterEach(vi.unstubAllGlobals);

  const packed = gzipSync(FILE);
  const cut = [packed.subarray(0, 9000), packed.subarray(9000)];
  const each = HALVES.map((half) => gzipSync(half));

  describe.each([
    ["plain", HALVES, HALVES],
    ["gzipped", each, each],
    ["gzipped and pinned as unpacked", each, HALVES],
    ["cut from one gzip file", cut, cut],
  ])("with chunks that are %s", (_, chunks, pinned) => {
    const options = { cache: true, integrity: pinned.map(integrityOf) };

    test("keeps the finished one of a failed load, and a later visit hashes once", async () => {
      const routes = chunks.map((chunk) => flaky(chunk));
      const urls = routes.map(urlOf);
      await expectRefusal(read(urls.with(1, new URL("/gone", server.origin)), options), "LOAD_FAILED", /404/);
      expect([await isCached(options.integrity[0]), await isCached(options.integrity)]).toEqual([
        true,
        false,
      ]);
      await expectFile(read(urls, options));
      hashed = 0;
      await expectFile(read(urls, options));
      expect([...routes.map(({ log }) => log.length), hashed]).toEqual([1, 1, Buffer.concat(pinned).length]);
    });

    test("replaces just the entry that is damaged", async () => {
      for (const [i, chunk] of chunks.entries()) {
        const failing = () =>
          new ReadableStream({ pull: (controller) => controller.error(new Error("Disk")) });
        for (const damaged of [
          chunk.with(0, 0),
          chunk.with(5000, ~chunk[5000]),
          chunk.subarray(0, -1),
          failing(),
        ]) {
          const routes = chunks.map((chunk) => flaky(chunk));
          await read(chunks, options);
          entries.set(keyOf(pinned[i]), damaged);
          await expectFile(read(routes.map(urlOf), options));
          expect(routes.map(({ log }) => log.length)).toEqual([0, 0].with(i, 1));
          expect(chunk.equals(entries.get(keyOf(pinned[i])))).toBe(true);
        }
      }
    });
  });

  test("keeps and drops a companion with its file", async () => {
    const hashes = HALVES.map(integrityOf);
    await read(HALVES, { cache: true, integrity: hashes });
    for (const hash of hashes) {
      const writer = writeCompanion(hash, "notes");
      writer.add(Uint8Array.of(1));
      writer.add(Uint8Array.of(2));
      await writer.commit();
    }
    await clearCache({ keep: [hashes[1]] });
    const [dropped, kept] = await Promise.all(hashes.map((hash) => readCompanion(hash, "notes")));
    expect([dropped, await readAll(kept)]).toEqual([undefined, Uint8Array.of(1, 2)]);
    expect(await Promise.all(hashes.map(isCached))).toEqual([false, true]);
  });

  test("is left as it is by arguments that do not fit", async () => {
    const integrity = integrityOf(FILE);
    await read(FILE, { cache: true, integrity });
    for (const options of [[integrity], integrity, { kept: [integrity] }, { keep: ["key.zkey"] }]) {
      await expectRefusal(clearCache(options), "BAD_OPTION");
    }
    await expectRefusal(isCached("key.zkey"), "BAD_OPTION");
    expect(await isCached(integrity)).toBe(true);
  });
});

test("a fingerprint depends on every bit, and not on the cuts", () => {
  const printOf = (...pieces) => {
    const fingerprint = new Fingerprint();
    for (const piece of pieces) fingerprint.add(piece);
    return fingerprint.value;
  };
  const property = (bytes, seed, bit) => {
    const at = seed % bytes.length;
    expect(printOf(bytes.subarray(0, at), bytes.subarray(at))).toBe(printOf(bytes));
    expect(printOf(bytes.with(at, bytes[at] ^ (1 << bit)))).not.toBe(printOf(bytes));
  };
  fc.assert(fc.property(fc.uint8Array({ minLength: 1, maxLength: 99 }), fc.nat(), fc.nat(7), property), {
    seed: 1,
  });
});
