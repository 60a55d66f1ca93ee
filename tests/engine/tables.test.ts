import { crc32, gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { clearCache } from "msm-wasm";
import { createEngine as createBn254 } from "msm-wasm/bn254";
import { readTableInfo } from "msm-wasm/files";
import { expectedSum } from "msm-wasm/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { Digest } from "../../js/api/digest.ts";
import { integrityOf } from "../files/samples.ts";
import { concat, encodePoints } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import {
  bytesOf,
  expectRefusal,
  expectRightSum,
  format,
  inEveryMode,
  instanceOf,
  loadedInstance,
  MIB,
  startEngine,
  streamOf,
} from "./support.ts";

const HEADER = 88;
const scalarFormat = "le";

/** A copy with an edited header whose CRC is right again. */
function forge(file, edit) {
  const copy = Buffer.from(file);
  edit(copy);
  copy.writeUInt32LE(crc32(copy.subarray(0, HEADER - 4)), HEADER - 4);
  return copy;
}

const claiming = (file, length) => forge(file, (copy) => copy.writeBigUInt64LE(length, 72));
const flipped = (file, bit) => file.with(bit >> 3, file[bit >> 3] ^ (1 << (bit & 7)));

/** By method: the first mode's file, which the others must reproduce. */
const firstFiles = {};

inEveryMode((subject) => {
  const plainFile = async (n) => bytesOf((await loadedInstance(subject.g1, n)).bases.exportTable());

  test.each(["bgmw", "lfg"])(
    "a %s table is the same file in every mode, and gives right sums",
    async (method) => {
      const { bases, scalars, expected } = await loadedInstance(subject.g1, 400);
      const tuning = { method, window: 10 };
      await using built = await bases.precompute({ maxBytes: 4 * MIB, shards: 1, tuning });
      const file = await bytesOf(built.exportTable());
      firstFiles[method] ??= integrityOf(file);
      expect(file.length).toBeLessThanOrEqual(4 * MIB);
      expect(await readTableInfo(file)).toMatchObject({ method, length: 400, bytes: file.length, format });

      const stream = streamOf(file, { sizes: [13, 70_001] });
      await using loaded = await subject.g1.loadTable(stream, {
        integrity: firstFiles[method],
        scalarFormat,
      });
      await bases.dispose();
      const some = scalars.subarray(0, 32 * 150);
      for (const table of [built, loaded]) {
        expect(await table.plan({ tuning: { method } })).toMatchObject({ method });
        expect(await table.msm(scalars, { tuning: { method } })).toEqual(expected);
        expect(await table.msm(some, { offset: 200, tuning: { method } })).toEqual(
          await expectedSum(subject.g1, { scalars: some, offset: 200, output: format }),
        );
      }
    },
  );

  test("a table needs scalarFormat, and may be empty", async () => {
    const { scalars } = await instanceOf(subject.g1, 300);
    await using table = await subject.g1.loadTable(await plainFile(300));
    await expectRefusal(table.msm(scalars), "BAD_OPTION", /scalarFormat/);
    await using empty = await subject.g1.loadTable(await plainFile(0));
    expect(await empty.msm([], { output: "bigint" })).toEqual({ x: 0n, y: 0n });
  });

  test("a maxBytes that holds not even the bases is refused", async () => {
    const { bases } = await loadedInstance(subject.g1, 300);
    const error = await expectRefusal(bases.precompute({ maxBytes: 1000 }), "OUT_OF_MEMORY", /maxBytes/);
    expect(error.allowed).toBe(1000);
    expect(error.needed).toBeGreaterThan(300 * 96);
  });

  test("each kind of bad file is refused with its cause, and leaks nothing", async () => {
    const engine = await startEngine({ mode: subject.mode });
    const file = await plainFile(4096);
    await using bn254 = await createBn254({ mode: "inline" });
    const emptyTableOf = async (group) => bytesOf((await group.loadBases([], { format })).exportTable());
    const cases = [
      [new Uint8Array(), /truncated/],
      [file.subarray(0, 50), /truncated inside its header/],
      [file.subarray(0, 200_000), /truncated, with 200000 of the 393312 bytes/],
      [file.subarray(0, -1), /truncated/],
      [concat([file, new Uint8Array(1)]), /trailing bytes/],
      [flipped(file, 8 * 20), /header's checksum/],
      [flipped(file, 8 * 300_000), /checksum does not match/],
      [flipped(file, 8 * (HEADER + 96 * 4000) - 1), /base 3999 /],
      [flipped(file, 8 * file.length - 1), /checksum does not match/],
      [await emptyTableOf(bn254.g1), /for bn254 g1, not for bls12-377 g1/],
      [await emptyTableOf(engine.g2), /for bls12-377 g2/],
      [forge(file, (copy) => copy.writeUInt32LE(2, 8)), /version 2.*Update/],
      [new TextEncoder().encode("\n<!DOCTYPE html><title>404</title>"), /HTML page/],
      [(await instanceOf(subject.g1, 300)).points, /loadBases/],
      [claiming(file, 2n ** 60n), /claims \d+ bases/],
      [claiming(file, 2n ** 32n + 4096n), /claims \d+ bases/],
    ];
    const refuseAll = async () => {
      for (const [bytes, cause] of cases) {
        await expectRefusal(engine.g1.loadTable(bytes), "BAD_TABLE", cause);
        await expectRefusal(engine.g1.loadTable(streamOf(bytes, { sizes: [65_537] })), "BAD_TABLE", cause);
      }
      await expectRefusal(engine.g1.loadTable(claiming(file, 2n ** 27n)), "BAD_TABLE", /truncated/);
      await expectRefusal(
        engine.g1.loadTable(file, { integrity: integrityOf("other") }),
        "BAD_TABLE",
        /integrity/,
      );
    };
    await refuseAll();
    const warm = await engine.memoryUsed();
    for (let round = 0; round < 3; round++) await refuseAll();
    // The heap may still settle by a step. A leak would add 384 KiB for each of some twenty loads.
    expect(await engine.memoryUsed()).toBeLessThan(warm + 2 * MIB);
    await expectRightSum(engine.g1);
  });

  test("the points of every row are validated, unless the file is pinned", async () => {
    const { g1 } = subject;
    const group = groupNamed("bls12-377/g1");
    const sound = encodePoints(group, "bigint", [group.generator]);
    const tableOf = async (point) =>
      bytesOf((await g1.loadBases([...sound, point], { format: "bigint", validate: "none" })).exportTable());
    // (0, 1) has order 3.
    const [stray, offCurve] = [await tableOf({ x: 0n, y: 1n }), await tableOf({ x: 1n, y: 1n })];
    for (const [file, code] of [
      [stray, "NOT_IN_SUBGROUP"],
      [offCurve, "NOT_ON_CURVE"],
    ]) {
      const integrity = integrityOf(file);
      expect((await expectRefusal(g1.loadTable(file), code, /base 1 /)).index).toBe(1);
      await expectRefusal(g1.loadTable(file, { integrity, validate: "subgroup" }), code);
      expect(await g1.loadTable(file, { integrity })).toHaveLength(2);
      expect(await g1.loadTable(file, { validate: "none" })).toHaveLength(2);
    }
    expect(await g1.loadTable(stray, { validate: "curve" })).toHaveLength(2);
    // The same two points as the rows of one base.
    const twoRows = forge(stray, (copy) => {
      copy.write("bgmw", 56);
      copy.writeUInt32LE(2, 64);
      copy.writeUInt32LE(128, 68);
      copy.writeBigUInt64LE(1n, 72);
    });
    const digest = new Digest(subject.engine[Symbol.for("msm-wasm.internals")].pool, false);
    twoRows.set((await digest.add(new Uint8Array(twoRows.subarray(0, -8)))).checksum, twoRows.length - 8);
    digest.free();
    await expectRefusal(g1.loadTable(twoRows), "NOT_IN_SUBGROUP", /base 0 /);
  });

  test("a gzipped table matches its hash as given or as unpacked", async () => {
    const file = await plainFile(300);
    const packed = gzipSync(file);
    for (const pinned of [packed, file]) {
      expect(await subject.g1.loadTable(packed, { integrity: integrityOf(pinned) })).toHaveLength(300);
    }
    await expectRefusal(
      subject.g1.loadTable(packed, { integrity: integrityOf("") }),
      "BAD_TABLE",
      /unpacks to/,
    );
  });

  test("no damage goes unnoticed", async () => {
    const file = await plainFile(300);
    const position = fc.oneof(fc.nat(HEADER - 1), fc.nat(file.length - 1));
    const damage = fc.oneof(
      fc.tuple(position, fc.nat(7)).map(([at, bit]) => flipped(file, 8 * at + bit)),
      fc
        .tuple(position, fc.nat(200), fc.uint8Array({ maxLength: 200 }))
        .map(([at, removed, added]) => concat([file.subarray(0, at), added, file.subarray(at + removed)])),
      fc
        .tuple(fc.nat(HEADER - 5), fc.nat(255))
        .map(([at, byte]) => forge(file, (copy) => copy.fill(byte, at, at + 1))),
    );
    const property = async (damaged, isStream) => {
      fc.pre(Buffer.compare(damaged, file) !== 0);
      // Where the size is unknown, a forged length cannot be told from a sound table that is too large.
      const source = isStream && damaged[75] === 0 && damaged[74] === 0 ? streamOf(damaged) : damaged;
      await expectRefusal(subject.g1.loadTable(source), "BAD_TABLE");
    };
    await fc.assert(fc.asyncProperty(damage, fc.boolean(), property), { seed: 6, numRuns: 400 });
    await expectRightSum(subject.g1);
  });

  test("a large table loads within its size and 32 MiB, or is refused before it is downloaded", async () => {
    const { points, scalars } = await instanceOf(subject.g1, 4096);
    await using large = await subject.g1.loadBases(Array(128).fill(points), { format, validate: "none" });
    const file = await bytesOf(large.exportTable());

    const engine = await startEngine({ mode: subject.mode });
    const source = streamOf(file, { sizes: [1, 999_983, 77] });
    const table = await engine.g1.loadTable(source, { scalarFormat, integrity: integrityOf(file) });
    expect(await engine.memoryUsed()).toBeLessThan(file.length + 32 * MIB);
    const { expected } = await instanceOf(subject.g1, 4096);
    expect(await table.msm(scalars, { offset: 127 * 4096 })).toEqual(expected);

    const small = await startEngine({ mode: subject.mode, maxMemory: 32 * MIB });
    const download = streamOf(file);
    await expectRefusal(small.g1.loadTable(download), "OUT_OF_MEMORY");
    expect(download.state).toMatchObject({ chunks: 1, isCancelled: true });
  });

  test("an export that is dropped half read holds nothing once its bases are disposed of", async () => {
    const { bases } = await loadedInstance(subject.g1, 300);
    const [shard] = subject.engine[Symbol.for("msm-wasm.internals")].pool.shards;
    const post = vi.spyOn(shard, "post");
    onTestFinished(() => post.mockRestore());
    const sent = (command) => post.mock.calls.filter(([name]) => name === command).length;
    const reader = bases.exportTable().getReader();
    await reader.read();
    bases.exportTable();
    await bases.dispose();
    await expect.poll(() => ["createHasher", "freeHasher"].map(sent)).toEqual([1, 1]);
    await expectRefusal(reader.read(), "DISPOSED");
  });

  test("cache is harmless where there is no storage", async () => {
    const file = await plainFile(300);
    await using table = await subject.g1.loadTable(file, { cache: true, integrity: integrityOf(file) });
    expect(table.length).toBe(300);
    await clearCache();
  });
});

test("a cache that is missing leaves no timer to keep the process alive", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  await clearCache();
  expect(vi.getTimerCount()).toBe(0);
});
