import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { describe, expect, test } from "vitest";
import { QUERIES } from "../../js/keys/key-file.ts";
import { Cursor, pushNumber } from "../../js/keys/packed/cursor.ts";
import { readPackedKey } from "../../js/keys/packed/index.ts";
import { compress, expand } from "../../js/keys/packed/lz.ts";
import { Reader } from "../../js/source/reader.ts";
import { circuit } from "../circuits/index.ts";
import { full, fuzzSeed } from "../support/environment.ts";
import { keyFileOf, pack, readerOf, unpack } from "./keys.ts";
import { coefficientRecords, madeUpCircuit, madeUpKey, randomFrom } from "./made-up.ts";

const AT = {
  version: 8,
  curve: 12,
  compressed: 16,
  nVars: 20,
  nPublic: 24,
  domainSize: 28,
  circuit: 32,
  coefficients: 36,
  b2: 40,
  h: 44,
  a: 48,
  c: 52,
};
const PART = { header: 0, circuit: 2, coefficients: 3, h: 5, a: 6 };

const key = { ...madeUpKey(16), circuit: madeUpCircuit(20) };
const good = await pack(key);

const read = (bytes, size) => unpack(readerOf(bytes), size);
const refuses = (promise, cause) =>
  expect(promise).rejects.toMatchObject({ code: "BAD_FILE", message: expect.stringMatching(cause) });

/** Copies of the header and of each block. */
function partsOf(bytes) {
  const parts = [];
  for (let at = 0; at < bytes.length; at += parts.at(-1).length) {
    parts.push(Buffer.from(bytes.subarray(at, at + (at ? bytes.readUInt32LE(at) : 92))));
  }
  return parts;
}

/** The good file after a change to its parts, with checksums that match again. */
function forged(change, original = good) {
  const parts = partsOf(original);
  change(parts);
  let checksum = 0;
  for (const part of parts) {
    checksum = crc32(part.subarray(0, -4), checksum);
    part.writeUInt32LE(checksum, part.length - 4);
  }
  return Buffer.concat(parts);
}

const withHeader = (fields) =>
  forged(([header]) => {
    for (const [name, value] of Object.entries(fields)) header.writeUInt32LE(value, AT[name]);
  });

function blockOf(count, numbers, stored) {
  const tokens = [];
  for (const number of numbers) pushNumber(tokens, number);
  const lz = compress(Uint8Array.from(tokens));
  const body = Buffer.concat([lz.coded, ...lz.stored, stored, Buffer.alloc(4)]);
  return Buffer.concat([
    Buffer.from(Uint32Array.of(16 + body.length, count, tokens.length, lz.coded.length).buffer),
    body,
  ]);
}

describe("the reader refuses", () => {
  test("another kind of file, and names it", async () => {
    await refuses(read(readFileSync(circuit("product").zkey)), /not a packed key: it is a zkey/);
    await refuses(read(Buffer.from("<!doctype html>")), /not a packed key: it is an HTML page/);
  });

  test("a newer version, whatever its checksum", () =>
    refuses(read(Buffer.from(good.with(AT.version, 2))), /version 2, and this release reads version 1/));

  test("a file that is cut anywhere, or is longer", async () => {
    for (let length = 0; length < good.length; length += length < 120 || full ? 1 : 13) {
      await refuses(read(good.subarray(0, length)), `cut short, after ${length} bytes`);
    }
    await refuses(read(good.subarray(0, -1), good.length - 1), /cut short/);
    await refuses(read(Buffer.concat([good, Buffer.alloc(1)])), `trailing bytes after the ${good.length}`);
  });

  test("a changed bit anywhere", async () => {
    for (let at = 0; at < good.length; at += at < 120 || full ? 1 : 7) {
      await refuses(read(good.with(at, good[at] ^ (1 << (at % 8)))), /packed key/);
    }
  });

  test("blocks that are swapped, dropped, repeated or another key's", async () => {
    const long = {
      ...madeUpKey(16),
      coefficients: coefficientRecords(Array(4 * 16_384).fill([0, 0, 0, 1n])),
    };
    const parts = partsOf(await pack(long));
    const others = partsOf(await pack({ ...long, zkeySha256: Buffer.alloc(32) }));
    // Only their checksums tell these apart.
    for (const twin of [parts[4], others[3]]) expect(twin.subarray(0, -4)).toEqual(parts[3].subarray(0, -4));
    for (const changed of [
      parts.toSpliced(3, 2, parts[4], parts[3]),
      parts.toSpliced(3, 1),
      parts.toSpliced(3, 0, parts[3]),
      parts.with(3, others[3]),
    ]) {
      await refuses(read(Buffer.concat(changed)), /the block at byte \d+ fails its checksum/);
    }
  });

  test.each([
    [{ curve: 2 }, /no known curve/],
    [{ compressed: 2 }, /form of points/],
    [{ nPublic: 16 }, /16 wires, 16 public signals/],
    [{ domainSize: 24 }, /a domain of 24/],
    [{ domainSize: 0 }, /a domain of 0/],
    [{ a: 17 }, /17 points in section A/],
    [{ nVars: 70_000 }, /70000 wires.*only \d+ points/],
    [{ domainSize: 2 ** 17 }, /domain of 131072, but only/],
    [{ domainSize: 2 ** 29, h: 2 ** 29 }, /domain of 536870912/],
    [{ domainSize: 2 ** 20, h: 2 ** 20 }, /needs at least/],
    [{ nVars: 2 ** 20, c: 2 ** 19 }, /needs at least/],
    [{ nVars: 2 ** 20, nPublic: 2 ** 19 }, /needs at least/],
    [{ coefficients: 2 ** 20 }, /needs at least/],
    [{ circuit: 2 ** 24 }, /needs at least/],
    [{ circuit: 2 ** 31 }, /over 1 GiB/],
  ])("a header with %o, before any block", (fields, cause) =>
    refuses(readPackedKey(readerOf(withHeader(fields)), good.length), cause),
  );

  test.each([
    ["is too long", 0, 2 ** 22 + 1],
    ["is shorter than its parts", 0, 19],
    ["is empty", 4, 0],
    ["has more than is left", 4, key.circuit.length + 1],
    ["has more tokens than bytes", 8, 2 ** 31],
  ])("a block that %s", (_, at, value) =>
    refuses(read(forged((parts) => parts[PART.circuit].writeUInt32LE(value, at))), /impossible sizes/),
  );

  test("a bomb, which the writer would have padded", async () => {
    const padded = await pack({ ...key, circuit: Buffer.alloc(2 ** 20) });
    expect(partsOf(padded)[PART.circuit].length).toBe(2048);
    expect((await read(padded, padded.length)).circuit.length).toBe(2 ** 20);
    const bomb = forged((parts) => {
      parts[PART.circuit] = parts[PART.circuit].subarray(0, 2047);
      parts[PART.circuit].writeUInt32LE(2047);
    }, padded);
    await refuses(read(bomb), /impossible sizes/);
  });

  test.each([
    ["a place past the end", "a", [2 * 16, 0], 1],
    ["a repeat of no point", "a", [0, 1, 2], 1],
    ["a repeat in H", "h", [0, 1, 0], 1],
    ["too few tokens", "a", [0], 1],
    ["a point at infinity", "a", [0, 0], 0],
    ["a value that has not come", "coefficients", [0, 0, 0, 0, 0, 2 + 4], 1],
    ["a value before the first", "coefficients", [0, 0, 0, 0, 0, 2 + 1], 1],
  ])("a block with %s", (_, section, numbers, byte) => {
    const block = blockOf(2, numbers, Buffer.alloc(64, byte));
    return refuses(read(forged((parts) => parts.splice(PART[section], 0, block))), /does not decode/);
  });
});

test("tokens are refused if a match reaches outside them, or a number never ends", () => {
  const { coded, stored } = compress(new Uint8Array(200));
  const expanded = (size) => expand(coded, new Cursor(Buffer.concat(stored)), size);
  expect(expanded(200)).toEqual(new Uint8Array(200));
  expect(() => expanded(199)).toThrow(/does not decode/);
  // This codes a match of one byte, with no byte before it.
  expect(() => expand(Uint8Array.of(0x3f, 0xf0), new Cursor(new Uint8Array()), 1)).toThrow(/does not decode/);
  expect(() => new Cursor(Buffer.alloc(8, 128).with(7, 1)).number()).toThrow(/does not decode/);
  expect(() => new Cursor(Buffer.alloc(8)).take(9)).toThrow(/does not decode/);
});

test("a source's own failure comes through, wherever it is", async () => {
  const failure = new Error("The connection dropped");
  for (const length of [0, 50, 92, 100, 300, good.length]) {
    const pieces = [good.subarray(0, length), new Uint8Array()];
    const reader = new Reader({ next: async () => pieces.shift() ?? Promise.reject(failure) });
    await expect(unpack(reader)).rejects.toBe(failure);
  }
});

test("mutants with matching checksums are refused, or keep the reader's promises", async () => {
  const random = randomFrom(`fuzz ${fuzzSeed}`);
  const originals = [good, await pack(key, { compress: false })];
  const outcomes = new Set();
  for (let i = 0; i < (full ? 10_000 : 800); i++) {
    const mutant = forged(
      (parts) => {
        for (let changes = 1 + random(3); changes > 0; changes--) {
          const part = parts[random(parts.length)];
          // Sizes and coded tokens come first.
          const at = random(Math.min(part.length, 20 << random(4)));
          part[at] = [part[at] + 1, part[at] - 1, 0, 255, random(256)][random(5)];
        }
      },
      originals[i % 2],
    );
    const result = await read(mutant, random(2) ? mutant.length : undefined).catch((error) => error);
    if (result instanceof Error) {
      expect(result.code, `mutant ${i}: ${result.stack}`).toBe("BAD_FILE");
      outcomes.add(/decode|sizes|claims/.exec(result.message)?.[0]);
      continue;
    }
    outcomes.add("read");
    const { nVars, nPublic, domainSize, queries, coefficients } = result;
    const ends = { a: nVars, b2: nVars, h: domainSize, c: nVars - nPublic - 1 };
    expect(coefficients.length).toBe(44 * mutant.readUInt32LE(AT.coefficients));
    for (const name of QUERIES) {
      const { places } = queries[name];
      expect(places.length).toBe(mutant.readUInt32LE(AT[name]));
      expect(places.every((place, j) => place < (places[j + 1] ?? ends[name]))).toBe(true);
    }
  }
  expect([...outcomes]).toEqual(expect.arrayContaining(["read", "decode", "sizes", "claims"]));
});

describe("the writer refuses", () => {
  test.each([
    ["a", 31],
    ["b2", 63],
  ])("an x of %s whose top bit would pass for a sign", async (name, at) => {
    const bad = madeUpKey(16);
    bad.queries[name].records[at] |= 0x80;
    await refuses(pack(bad), `point ${bad.queries[name].places[0]} of its section ${name.toUpperCase()}`);
  });

  test("an x of zero, a third matrix, and counts that the reader would refuse", async () => {
    const bad = madeUpKey(16);
    bad.queries.h.records.fill(0, 64, 96);
    await refuses(pack(bad), /point 1 of its section H/);
    await refuses(pack({ ...key, coefficients: coefficientRecords([[2, 0, 0, 1n]]) }), /matrix 2/);
    await refuses(pack({ ...key, nVars: 70_000 }), /cannot be packed: it has 70000 wires/);
  });

  test.each([-1, 1])("a key whose count is off by %d", async (difference) => {
    const file = keyFileOf(key);
    file.header.points.c += difference;
    file.header.nVars += 1;
    await refuses(pack(key, { file }), /does not hold what was counted/);
  });

  test("a packed key", async () => {
    const file = await readPackedKey(readerOf(await pack(madeUpKey(16))));
    await refuses(pack(key, { file }), /packed already/);
  });
});
