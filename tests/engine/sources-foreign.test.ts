// Sources that are not the built-in classes, sources that are pinned, and sources that are not points.
import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { readWtns } from "msm-wasm/files";
import { describe, expect, test, vi } from "vitest";
import { integrityOf, orderOf, u32, wtns, zkey } from "../files/samples.ts";
import { concat, countPrefix, encodePoints } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { full } from "../support/environment.ts";
import {
  bytesOf,
  expectRefusal,
  expectRightSum,
  format,
  inEveryMode,
  instanceOf,
  loadedInstance,
  MODES,
  streamOf,
} from "./support.ts";

const N = 200;
const text = (content) => new TextEncoder().encode(content);

async function* refilling(bytes, size = 1000) {
  const buffer = new Uint8Array(size);
  for (let at = 0; at < bytes.length; at += size) {
    const chunk = bytes.subarray(at, at + size);
    buffer.set(chunk);
    yield buffer.subarray(0, chunk.length);
  }
}

const polyfilledBlob = (bytes) => ({
  size: bytes.length,
  slice: (start, end) => polyfilledBlob(bytes.subarray(start, end)),
  arrayBuffer: async () => Uint8Array.from(bytes).buffer,
});
const polyfilledResponse = (bytes, body) => ({
  ok: true,
  status: 200,
  body,
  arrayBuffer: polyfilledBlob(bytes).arrayBuffer,
});

const SOURCES = {
  "stream that refills its buffer": (bytes) => ReadableStream.from(refilling(bytes)),
  "Response over such a stream": (bytes) => new Response(ReadableStream.from(refilling(bytes))),
  "generator that refills its buffer": refilling,
  "Node stream": (bytes) => Readable.from([bytes.slice(0, 77), bytes.slice(77)]),
  "polyfilled Blob": polyfilledBlob,
  "Response with a Node stream": (bytes) => polyfilledResponse(bytes, Readable.from([bytes])),
  "Response with no body": (bytes) => polyfilledResponse(bytes, undefined),
  "polyfilled URL": (bytes) => ({
    protocol: "data:",
    href: `data:;base64,${Buffer.from(bytes).toString("base64")}`,
  }),
};

inEveryMode(
  (subject) => {
    const load = (source, options) => subject.g1.loadBases(source, { format, validate: "curve", ...options });

    async function expectSum(loading) {
      const { scalars, expected } = await instanceOf(subject.g1, N);
      await using bases = await loading;
      expect(await bases.msm(scalars, { scalarFormat: "le" })).toEqual(expected);
    }

    test.each(Object.entries(SOURCES))("points, a table and a file from a %s", async (_, sourceOf) => {
      const { points, bases } = await loadedInstance(subject.g1, N);
      await expectSum(load(sourceOf(points)));
      await expectSum(load(sourceOf(points), { integrity: integrityOf(points) }));
      await expectSum(subject.g1.loadTable(sourceOf(await bytesOf(bases.exportTable()))));
      const file = new Uint8Array(
        wtns(
          orderOf("bn254"),
          Array.from({ length: 99 }, (_, i) => i),
        ),
      );
      expect((await readWtns(sourceOf(file))).scalars).toEqual(file.subarray(-99 * 32));
    });

    test("a Node stream that fails, was read, or is not needed", async () => {
      const { points } = await instanceOf(subject.g1, N);
      const unread = Readable.from([points]);
      await expectRefusal(
        load([points, createReadStream("absent.bin"), unread]),
        "LOAD_FAILED",
        /absent\.bin/,
      );
      expect(unread.destroyed).toBe(true);
      const used = Readable.from([points]);
      await used.toArray();
      await expectRefusal(load(used), "LOAD_FAILED", /read already/);
    });

    describe("integrity", () => {
      test("takes one hash for each source, count included, and needs no crypto.subtle", async ({
        onTestFinished,
      }) => {
        const { points } = await instanceOf(subject.g1, N);
        vi.stubGlobal("crypto", undefined);
        onTestFinished(() => vi.unstubAllGlobals());
        const parts = [
          concat([countPrefix(format, 1), points.subarray(0, 96)]),
          new Uint8Array(),
          points.subarray(96),
        ];
        const integrity = parts.map(integrityOf);
        await expectSum(load(parts, { integrity }));
        await expectRefusal(
          load(parts, { integrity: integrity.with(1, integrity[0]) }),
          "BAD_FILE",
          /^Source 1 /,
        );
        await expectRefusal(
          load(parts, { integrity: integrityOf(concat(parts)) }),
          "BAD_OPTION",
          /array of 3/,
        );
      });

      test("is named as the cause, whatever else is wrong with the file", async () => {
        const { points, scalars } = await instanceOf(subject.g1, N);
        const options = { format, integrity: integrityOf(points) };
        const others = [
          concat([points.subarray(96), points.subarray(0, 96)]),
          points.with(5, points[5] ^ 1),
          points.subarray(96),
          points.subarray(0, -1),
        ];
        for (const other of others) {
          for (const source of [other, streamOf(other)]) {
            const { message } = await expectRefusal(subject.g1.msm(source, scalars, options), "BAD_FILE");
            expect(message).toContain(`has ${integrityOf(other)}, but integrity is ${options.integrity}`);
          }
        }
        await expectRefusal(load(others[1], { integrity: integrityOf(others[1]) }), "NOT_ON_CURVE");
        await expectRefusal(load(text("<html>Not found"), options), "BAD_FILE", /integrity .* web page/);
        await expectRightSum(subject.g1);
      });
    });

    test("a file of another kind is named, whether or not its length is known", async () => {
      const { points, bases } = await loadedInstance(subject.g1, N);
      const vector = (count) => concat([countPrefix(format, count), points.subarray(0, 96 * count)]);
      for (const [bytes, cause] of [
        [text("\ufeff\n<!doctype html><html></html>".padEnd(96 * 3 - 2)), /web page/],
        [text("version https://git-lfs.github.com/spec/v1\n"), /Git LFS/],
        [text('[["1", "2"]]'), /JSON/],
        [gzipSync(points), /gzipped/],
        [zkey(), /a zkey file/],
        [await bytesOf(bases.exportTable()), /loadTable/],
        [concat([u32(1), points.subarray(0, 96 * 8)]), /readHalo2Params/],
        [concat([vector(2), vector(1)]), /count/],
        [concat(Array(12).fill(vector(1))), /count/],
      ]) {
        for (const source of [bytes, streamOf(bytes)]) await expect(load(source)).rejects.toThrow(cause);
      }
      await expectRefusal(load(concat([vector(2), vector(1)])), "BAD_LENGTH", /more data behind/);
    });

    test("G2 with c0 and c1 swapped is named, and other points off the curve are not", async () => {
      const group = groupNamed("bls12-377/g2");
      const { x, y } = group.generator;
      const [swapped, offCurve] = [
        { x: x.toReversed(), y: y.toReversed() },
        { x: y, y: x },
      ];
      for (const format of ["evm", "gnark", "bigint"]) {
        const loading = (last) =>
          subject.engine.g2.loadBases(encodePoints(group, format, [group.generator, last]), { format });
        await expectRefusal(loading(swapped), "NOT_ON_CURVE", /^Point 1 .* c0 and c1 swapped/);
        await expectRefusal(loading(offCurve), "NOT_ON_CURVE", /^Point 1 [^.]*\.$/);
      }
    });
  },
  full ? MODES : ["sharded"],
);
