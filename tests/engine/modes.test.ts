// Every mode must give the same sums, and the same errors with the same indices.
import { expectedSum, lastRun } from "msm-wasm/testing";
import { expect, test } from "vitest";
import { pointOffSubgroup, recordOffCurve } from "../formats/bad-points.ts";
import { decodeScalars, encodePoint } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import {
  expectRefusal,
  expectRightSum,
  format,
  inEveryMode,
  instanceOf,
  loadedInstance,
  POINT_BYTES,
  streamOf,
} from "./support.ts";

const group = groupNamed("bls12-377/g1");
const FAULTS = {
  BAD_ENCODING: new Uint8Array(POINT_BYTES).fill(0x3f),
  NOT_ON_CURVE: recordOffCurve(group, format),
  NOT_IN_SUBGROUP: encodePoint(group, format, pointOffSubgroup(group)),
};

function withFaults(points, faults) {
  const copy = points.slice();
  for (const [index, code] of Object.entries(faults)) copy.set(FAULTS[code], index * POINT_BYTES);
  return copy;
}

inEveryMode((subject) => {
  test("ranges that start and end around the edges of the shards' blocks", async () => {
    const { bases, scalars } = await loadedInstance(subject.g1, 1000);
    for (const offset of [0, 1, 127, 128, 383, 384, 385, 743]) {
      for (const count of [0, 1, 129, 257]) {
        const some = scalars.subarray(0, 32 * count);
        const expected = await expectedSum(subject.g1, { scalars: some, offset, output: format });
        expect(await bases.msm(some, { offset })).toEqual(expected);
        if (count === 257) expect(await bases.msm(decodeScalars(some), { offset })).toEqual(expected);
      }
    }
  });

  test("several threads do the work", { skip: subject.mode === "inline" }, async () => {
    const { bases, scalars, expected } = await loadedInstance(subject.g1, 4096);
    expect(await bases.msm(scalars)).toEqual(expected);
    const workers = (await lastRun(subject.engine)).flatMap(({ phases }, shard) =>
      phases.flatMap(({ tasks }) => tasks.map(({ thread }) => `${shard}/${thread}`)),
    );
    expect(new Set(workers).size).toBeGreaterThan(1);
  });

  test.each([
    [{ 999: "NOT_ON_CURVE" }, 999],
    [{ 300: "BAD_ENCODING", 400: "NOT_ON_CURVE" }, 300],
    [{ 260: "NOT_IN_SUBGROUP", 390: "NOT_IN_SUBGROUP" }, 260],
    [{ 130: "NOT_IN_SUBGROUP", 500: "NOT_ON_CURVE" }, 130],
    [{ 130: "NOT_ON_CURVE", 500: "NOT_IN_SUBGROUP" }, 130],
  ])("of the bad points %o, the first is named", async (faults, index) => {
    const { points } = await instanceOf(subject.g1, 1000);
    const loading = subject.g1.loadBases(withFaults(points, faults), { format });
    expect(await expectRefusal(loading, faults[index], new RegExp(`^Point ${index} `))).toMatchObject({
      index,
    });
    await expectRightSum(subject.g1);
  });

  test("a point outside the subgroup comes before a fault in a later chunk, and before a ragged end", async () => {
    const { points } = await instanceOf(subject.g1, 1000);
    const early = withFaults(points, { 700: "NOT_IN_SUBGROUP" });
    const late = [early, ...Array(34).fill(points), FAULTS.BAD_ENCODING];
    for (const source of [late, streamOf(early.subarray(0, -1))]) {
      const error = await expectRefusal(subject.g1.loadBases(source, { format }), "NOT_IN_SUBGROUP");
      expect(error.index).toBe(700);
    }
  });

  test("an index counts through all sources and chunks", async () => {
    const { points } = await instanceOf(subject.g1, 1000);
    const sources = [...Array(35).fill(points), withFaults(points, { 123: "NOT_ON_CURVE" })];
    const error = await expectRefusal(
      subject.g1.loadBases(sources, { format, validate: "curve" }),
      "NOT_ON_CURVE",
    );
    expect(error.index).toBe(35_123);
  });

  test("the first bad scalar is named by its place among the scalars, whatever the offset", async () => {
    const { bases, scalars } = await loadedInstance(subject.g1, 1000);
    const bad = scalars.slice(0, 32 * 600);
    for (const index of [200, 330, 599]) bad.fill(0xff, 32 * index, 32 * (index + 1));
    for (const offset of [0, 100, 300]) {
      const error = await expectRefusal(
        bases.msm(bad, { offset }),
        "SCALAR_OUT_OF_RANGE",
        /^Scalar 200 .*byte order/,
      );
      expect(error.index).toBe(200);
    }
    const jobs = [
      { bases, scalars },
      { bases, scalars: bad, offset: 77 },
    ];
    await expectRefusal(subject.engine.msmAll(jobs), "SCALAR_OUT_OF_RANGE", /^Scalar 200 of job 1 /);
  });

  test("jobs that share scalars at different offsets", async () => {
    const { bases, scalars: all } = await loadedInstance(subject.g1, 1000);
    const scalars = all.subarray(0, 32 * 500);
    const offsets = [0, 77, 0, 500];
    const expected = offsets.map((offset) => expectedSum(subject.g1, { scalars, offset, output: format }));
    const sums = subject.engine.msmAll(offsets.map((offset) => ({ bases, scalars, offset })));
    expect(await sums).toEqual(await Promise.all(expected));
  });

  test("the scalar buffer can be refilled as soon as a call returns, and no buffer is touched", async () => {
    const { bases, points, scalars, expected } = await loadedInstance(subject.g1, 1000);
    const before = points.slice();
    for (const call of [
      (buffer) => bases.msm(buffer),
      (buffer) => subject.g1.msm(points, buffer, { format, validate: "none" }),
      (buffer) => subject.engine.msmAll([{ bases, scalars: buffer }]).then(([sum]) => sum),
    ]) {
      const buffer = Buffer.from(scalars);
      const sum = call(buffer);
      expect(buffer.equals(scalars)).toBe(true);
      buffer.fill(1);
      expect(await sum).toEqual(expected);
      expect(buffer.every((byte) => byte === 1) && buffer.length).toBe(scalars.length);
    }
    expect(Buffer.compare(points, before)).toBe(0);
  });

  test("converting keeps the order of the points across shards and chunks", async () => {
    const { points } = await instanceOf(subject.g1, 1000);
    const many = Buffer.concat(Array(34).fill(points));
    const objects = await subject.g1.convert(many, { format, output: "bigint", validate: "none" });
    expect(objects).toHaveLength(34_000);
    const back = await subject.g1.convert(objects, { format: "bigint", output: format, validate: "none" });
    expect(many.equals(back)).toBe(true);
  });
});
