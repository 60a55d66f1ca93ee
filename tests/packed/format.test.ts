import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync, crc32 as zlibCrc32 } from "node:zlib";
import { describe, expect, test } from "vitest";
import { isPackedKey, readPackedKey, withYs, ysOf } from "../../js/keys/packed/index.ts";
import { GROUP_ORDERS } from "../../js/manifest.ts";
import { crc32 } from "../../js/util/crc32.ts";
import { circuit } from "../circuits/index.ts";
import { full, vectorPath, vectors } from "../support/environment.ts";
import { compressed, digestOf, keyOf, pack, readerOf, sha256, split, unpack } from "./keys.ts";
import {
  coefficientRecords,
  madeUpCircuit,
  madeUpKey,
  noise,
  queryAt,
  randomFrom,
  valuesFrom,
} from "./made-up.ts";
import { readAsSpecified } from "./specified.ts";

/** Packs a key, and expects both readers to give it back. */
async function roundTrip(key, compress = true, kindsSeen = undefined) {
  const bytes = await pack(key, { compress });
  const expected = digestOf(compress ? compressed(key) : key);
  expect(digestOf(await unpack(readerOf(bytes), bytes.length))).toEqual(expected);
  expect(digestOf(readAsSpecified(bytes, kindsSeen))).toEqual(expected);
  return bytes;
}

test("crc32 is zlib's, at every length and alignment, and continues", () => {
  const bytes = noise(1, 4096);
  for (const end of [...Array(40).keys(), 4096]) {
    const part = bytes.subarray(end % 5, end);
    expect(crc32(part)).toBe(zlibCrc32(part));
    expect(crc32(part, 0xfedcba98)).toBe(zlibCrc32(part, 0xfedcba98));
  }
});

// Every later release must read these files, so they are never made again.
describe.each([
  ["chain.bn254.pack", "chain", "bn254", true, true],
  ["chain.bls12-381.pack", "chain", "bls12-381", true, false],
  ["product.bn254.uncompressed.pack", "product", "bn254", false, false],
  ["product.bls12-381.uncompressed.pack", "product", "bls12-381", false, false],
])("the fixture %s", async (name, source, curve, compress, hasCircuit) => {
  const fixture = readFileSync(new URL(`fixtures/${name}`, import.meta.url));
  const { zkey, wasm } = circuit(source, curve);
  const key = { ...(await keyOf(readFileSync(zkey))), ...(hasCircuit && { circuit: readFileSync(wasm) }) };

  test("reads back as its zkey, however it arrives", async () => {
    const expected = digestOf(compress ? compressed(key) : key);
    expect(digestOf(readAsSpecified(fixture))).toEqual(expected);
    for (const size of [1, 7, fixture.length])
      expect(digestOf(await unpack(readerOf(fixture, size)))).toEqual(expected);
    expect(await readPackedKey(readerOf(fixture))).toMatchObject({
      version: 1,
      isCompressed: compress,
      hasCircuit,
    });
    expect([fixture, fixture.subarray(0, 7), readFileSync(zkey)].map(isPackedKey)).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("is what the writer gives", async () => {
    expect(sha256(await pack(key, { compress }))).toEqual(sha256(fixture));
  });
});

test.each(["all-private", "all-public", "unconstrained", "chain-O1"])(
  "the key of %s comes back",
  async (name) => {
    await roundTrip(await keyOf(readFileSync(circuit(name).zkey)));
  },
);

test.each([
  ["bn254", true],
  ["bn254", false],
  ["bls12-381", true],
  ["bls12-381", false],
])("a key with gaps and repeats comes back on %s, compressed: %s", async (curve, compress) => {
  const kindsSeen = new Set();
  await roundTrip({ ...madeUpKey(500, { curve }), circuit: madeUpCircuit(300) }, compress, kindsSeen);
  expect(kindsSeen.size).toBe(4);
});

describe("a key of several blocks to a section", () => {
  const key = { ...madeUpKey(20_000), circuit: Buffer.alloc(2 ** 20 + 1, madeUpCircuit(300)) };

  test("has the same bytes however its runs are cut", async () => {
    const bytes = await roundTrip(key);
    for (const runLength of [333, 16_384, 100_000])
      expect(sha256(await pack(key, { runLength }))).toEqual(sha256(bytes));
  });

  test("gives each run when its block has come, and no later", async () => {
    const bytes = await pack(key);
    const reader = readerOf(bytes);
    const { sections } = await readPackedKey(reader);
    expect(reader.position).toBe(92);
    const counts = [];
    for await (const { name, runs = [] } of sections) {
      let start = reader.position;
      for await (const run of runs) {
        expect(reader.position).toBe(start + bytes.readUInt32LE(start));
        start = reader.position;
        if (name === "h" || name === "coefficients") counts.push(run.places?.length ?? run.length / 44);
      }
    }
    expect(counts).toEqual([16_384, 3616, 16_384, 16_384]);
  });
});

describe("coefficients", () => {
  const keyWith = (rows) => ({ ...madeUpKey(8), coefficients: coefficientRecords(rows) });
  const r = GROUP_ORDERS.bn254;

  test("come back in any order and with any values", async () => {
    const random = randomFrom(1);
    const index = () =>
      [0, 15, 16, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1, random(2 ** 32), random(40)][random(8)];
    const values = [0n, 1n, 2n, r - 1n, r, r + 1n, 2n * r, 2n ** 255n, 2n ** 256n - 1n, (r + 1n) / 2n];
    await roundTrip(
      keyWith(Array.from({ length: 3000 }, () => [random(2), index(), index(), values[random(10)]])),
    );
    await roundTrip(keyWith([]));
  });

  test("come back when they have more values than the dictionary holds", async () => {
    const values = valuesFrom(1, 66_000);
    await roundTrip(
      keyWith([...values, ...values.slice(0, 9), ...values.slice(-9)].map((value) => [0, 0, 0, value])),
    );
  });

  test("tell apart two values with one checksum", async () => {
    const rows = [5n, 5n ^ 0x1db710641n, 5n].map((value) => [0, 0, 0, value]);
    expect(
      new Set(split(coefficientRecords(rows), 44).map((record) => crc32(record.subarray(12)))).size,
    ).toBe(1);
    await roundTrip(keyWith(rows));
  });

  test("cost a value once for its negative, its double and later blocks, and little for a template", async () => {
    const values = valuesFrom(1, 1000).flatMap((v) => [v, r - v, (2n * v) % r]);
    const rows = Array.from({ length: 36_000 }, (_, i) => [
      i % 2,
      i >> 2,
      i % 3 ? i : 1e6 + 2 * i,
      values[i % 3000],
    ]);
    const cost = (await pack(keyWith(rows))).length - (await pack(keyWith([]))).length;
    expect(cost).toBeLessThan(32 * 1000 + 36_000 / 8);
  });
});

test("a point that repeats, or its negative, costs under two bytes", async () => {
  const key = madeUpKey(1000);
  const sizeWith = async (a) => (await roundTrip({ ...key, queries: { ...key.queries, a } })).length;
  const half = queryAt([...Array(500).keys()], 64, 1);
  const records = Buffer.concat(split(half.records, 64).flatMap((point) => [point, point]));
  for (let at = 32; at < records.length; at += 256) records[at] ^= 1;
  expect(
    (await sizeWith({ places: [...Array(1000).keys()], records })) - (await sizeWith(half)),
  ).toBeLessThan(1000);
});

describe.each(["bn254", "bls12-381"])("the y coordinates on %s", (curve) => {
  const element = curve === "bn254" ? 32 : 48;
  const key = madeUpKey(100, { curve });
  // y.c0 is zero, and y.c1 gives either sign.
  for (const [i, point] of split(key.queries.b2.records, 4 * element)
    .slice(0, 2)
    .entries()) {
    point.fill(0, 2 * element, 3 * element)[3 * element] = 2 + i;
  }

  test("give their signs to the packed points", () => roundTrip(key).then(() => undefined));

  test.each(["a", "b2"])(
    "make whole records of %s again, unless a sign is wrong or a record is zero",
    (query) => {
      const { records } = key.queries[query];
      const packed = compressed(key).queries[query].records;
      const width = query === "b2" ? 2 * element : element;
      const ys = ysOf(records, curve, query);
      expect(Buffer.from(withYs(packed, ys, curve, query))).toEqual(records);
      for (const at of [element, ys.length - width]) {
        expect(withYs(packed, ys.with(at, ys[at] ^ 1), curve, query)).toBeUndefined();
      }
      expect(withYs(packed, ys.subarray(width), curve, query)).toBeUndefined();
      expect(withYs(new Uint8Array(width), new Uint8Array(width), curve, query)).toBeUndefined();
    },
  );
});

describe.skipIf(!vectors)("real files", () => {
  const large = ["groth16-64k/poseidon.zkey.gz", "groth16-64k/sha256.zkey.gz"];

  test.each(["semaphore/semaphore-10.zkey", ...(full ? large : [])])(
    "%s packs to 0.47 of its gzip",
    async (name) => {
      const file = readFileSync(vectorPath(name));
      const [zkey, gzipped] = name.endsWith(".gz") ? [gunzipSync(file), file] : [file, gzipSync(file)];
      expect((await roundTrip(await keyOf(zkey))).length / gzipped.length).toBeLessThan(0.47);
    },
  );

  test("a witness module takes under half of its gzip", async () => {
    const module = readFileSync(vectorPath("circuits/sha256.wasm"));
    const bytes = await pack({ ...madeUpKey(8), circuit: module });
    expect(sha256((await unpack(readerOf(bytes))).circuit)).toEqual(sha256(module));
    expect(bytes.length).toBeLessThan(gzipSync(module).length / 2);
  });
});
