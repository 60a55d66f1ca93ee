import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { serve } from "../../tooling/server.ts";
import { concat, countPrefix, splitRecords } from "../msm/oracle/encode.ts";
import {
  bytesOf,
  expectRefusal,
  expectRightSum,
  format,
  inEveryMode,
  instanceOf,
  loadedInstance,
  POINT_BYTES,
  streamOf,
} from "./support.ts";

const N = 500;
const folder = mkdtempSync(join(tmpdir(), "msm-wasm-sources-"));
let server;
let served = 0;

beforeAll(async () => {
  server = await serve({});
});
afterAll(async () => {
  await server.close();
  rmSync(folder, { recursive: true });
});

function urlOf(route) {
  const path = `/${served++}.bin`;
  server.routes[path] = route;
  return new URL(path, server.origin);
}

function fileOf(bytes) {
  const path = join(folder, `${served++}.bin`);
  writeFileSync(path, bytes);
  return pathToFileURL(path);
}

const OF_KNOWN_LENGTH = {
  Uint8Array: (bytes) => bytes,
  "view into a larger buffer": (bytes) =>
    concat([new Uint8Array(3), bytes, new Uint8Array(5)]).subarray(3, -5),
  "Uint8Array of another realm": (bytes) => runInNewContext("new Uint8Array(bytes)", { bytes }),
  ArrayBuffer: (bytes) => bytes.slice().buffer,
  Blob: (bytes) => new Blob([bytes]),
  File: (bytes) => new File([bytes], "points.bin"),
  Response: (bytes) => fetch(urlOf(bytes)),
  URL: urlOf,
  "file URL": fileOf,
};
const OF_UNKNOWN_LENGTH = {
  "stream of odd chunks": (bytes) => streamOf(bytes, { sizes: [1, 0, 7, 95, 4099, 97] }),
  "hand-made Response": (bytes) => new Response(bytes),
  "gzipped download": (bytes) =>
    urlOf((_, response) => response.setHeader("Content-Encoding", "gzip").end(gzipSync(bytes))),
};
const SOURCES = { ...OF_KNOWN_LENGTH, ...OF_UNKNOWN_LENGTH };

const counted = (points, count = points.length / POINT_BYTES) => concat([countPrefix(format, count), points]);

inEveryMode((subject) => {
  const load = async (source, options) =>
    subject.g1.loadBases(await source, { format, validate: "curve", ...options });

  async function expectSum(loading, options) {
    const { scalars, expected } = await instanceOf(subject.g1, N);
    await using bases = await loading;
    expect(await bases.msm(scalars, options)).toEqual(expected);
  }

  test.each(Object.keys(SOURCES))("points and a table from a %s", async (kind) => {
    const { points, bases } = await loadedInstance(subject.g1, N);
    await expectSum(load(SOURCES[kind](points)));
    await expectSum(load(SOURCES[kind](counted(points)), { countPrefix: true }));
    const table = await SOURCES[kind](await bytesOf(bases.exportTable()));
    await expectSum(subject.g1.loadTable(table), { scalarFormat: "le" });
  });

  test.each(Object.keys(OF_KNOWN_LENGTH))("the count of a %s is found unless it is denied", async (kind) => {
    const { points } = await instanceOf(subject.g1, N);
    await expectSum(load(SOURCES[kind](counted(points))));
    await expectRefusal(
      load(SOURCES[kind](counted(points)), { countPrefix: false }),
      "BAD_LENGTH",
      /48008 bytes/,
    );
    await expectRefusal(
      load(SOURCES[kind](counted(points, N + 1))),
      "BAD_LENGTH",
      /count 501.* 500 whole points/,
    );
  });

  test.each(Object.keys(OF_UNKNOWN_LENGTH))("the count of a %s is never guessed", async (kind) => {
    const { points } = await instanceOf(subject.g1, N);
    for (const validate of ["subgroup", "none"]) {
      await expect(load(SOURCES[kind](counted(points)), { validate })).rejects.toThrow(/countPrefix: true/);
    }
    for (const count of [N - 1, N + 1]) {
      const loading = load(SOURCES[kind](counted(points, count)), { countPrefix: true });
      await expectRefusal(loading, "BAD_LENGTH", new RegExp(`count ${count}`));
    }
  });

  test("gnark's count is four big-endian bytes", async () => {
    const { points } = await instanceOf(subject.g1, N);
    const bytes = concat([
      countPrefix("gnark", N),
      await subject.g1.convert(points, { format, output: "gnark" }),
    ]);
    const options = { format: "gnark", output: format, scalarFormat: "le" };
    await expectSum(load(bytes, options));
    await expectSum(load(streamOf(bytes), { ...options, countPrefix: true }));
  });

  test("sources of every kind, one after another, and one source a point", async () => {
    const { points } = await instanceOf(subject.g1, N);
    const kinds = Object.values(SOURCES);
    const edge = (i) => POINT_BYTES * Math.floor((N * i) / kinds.length);
    const parts = await Promise.all(kinds.map((make, i) => make(points.slice(edge(i), edge(i + 1)))));
    await expectSum(load([new Uint8Array(), ...parts]));
    await expectSum(load([counted(points.subarray(0, edge(1))), counted(points.subarray(edge(1)))]));
    await expectSum(load(splitRecords(points, POINT_BYTES)));
  });

  test("no points give the identity", async () => {
    for (const points of [[], new Uint8Array(), streamOf(new Uint8Array()), counted(new Uint8Array())]) {
      expect(await subject.g1.msm(points, [], { format, output: "bigint" })).toEqual({ x: 0n, y: 0n });
    }
  });

  test("a point must not straddle two sources", async () => {
    const { points } = await instanceOf(subject.g1, N);
    const sources = [points.subarray(0, 96), points.subarray(96, 200), points.subarray(200)];
    await expectRefusal(load(sources), "BAD_LENGTH", /Source 1 .* 104 bytes.* 96/);
  });

  test("a source that cannot be read is named, and the others are let go", async () => {
    const { points } = await instanceOf(subject.g1, N);
    const unread = streamOf(points);
    await expectRefusal(load([new URL("/none.bin", server.origin), unread]), "LOAD_FAILED", /none\.bin.*404/);
    expect(unread.state.isCancelled).toBe(true);
    await expectRefusal(load(pathToFileURL(join(folder, "none.bin"))), "LOAD_FAILED", /none\.bin/);

    const broken = urlOf((_, response) => {
      response
        .setHeader("Content-Length", points.length)
        .write(points.subarray(0, 9600), () => response.destroy());
    });
    await expectRefusal(load(broken, { retries: 1 }), "LOAD_FAILED", new RegExp(broken.pathname));
    const used = new Response(points);
    await used.arrayBuffer();
    await expectRefusal(load(used), "LOAD_FAILED", /read already/);
    await expectRefusal(load(ReadableStream.from(["text"])), "BAD_OPTION", /Uint8Array/);
    await expectRightSum(subject.g1);
  });
});
