// Well-formed points in every format: conversion, results, counts in front, and the hint at the right format.
import { describe, expect, test } from "vitest";
import {
  allFormats,
  byteFormats,
  concat,
  countPrefix,
  encodePoint,
  hasTwoSpareBits,
  hex,
} from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { builtGroups, distinctLogs, oracleSum, pointsOf, refusal, useEngine } from "../msm/support/engine.ts";
import { infinityPatterns } from "../msm/support/hard-inputs.ts";
import { randomScalars } from "../msm/support/random.ts";
import { isBuilt } from "../support/builds.ts";

const streamOf = (bytes) => new Blob([bytes]).stream();

for (const [index, group] of builtGroups.entries()) {
  describe(group.name, () => {
    const isSharded = index % 3 === 0 && isBuilt({ curve: group.curve, mode: "sharded" });
    const subject = useEngine({ group, mode: isSharded ? "sharded" : "shared" });
    const logs = [0n, ...distinctLogs(group, 5), 0n];
    const scalars = randomScalars(group, logs.length);

    describe.each(group.formats)("%s", (format) => {
      const points = pointsOf(group, logs, format);

      test("converts to every format", async () => {
        for (const output of group.formats) {
          const converted = await subject.api.convert(points, { format, output, validate: "curve" });
          expect(converted, output).toEqual(pointsOf(group, logs, output));
        }
      });

      test("is the default format of the sum, and can be asked for", async () => {
        const expected = oracleSum(group, logs, scalars, format);
        expect(await subject.api.msm(points, scalars, { format })).toEqual(expected);
        await using bases = await subject.load(logs);
        expect(await bases.msm(scalars, { output: format })).toEqual(expected);
      });

      test("gives the identity for no points", async () => {
        const sum = await subject.api.msm(pointsOf(group, [], format), [], { format });
        expect(sum).toEqual(encodePoint(group, format, null));
      });

      test("carries infinity in any slot", async () => {
        const ones = Array(13).fill(1n);
        for (const { label, logs: sparse } of infinityPatterns(group, 13)) {
          const sum = await subject.api.msm(pointsOf(group, sparse, format), ones, {
            format,
            validate: "curve",
          });
          expect(sum, label).toEqual(oracleSum(group, sparse, ones, format));
        }
      });
    });

    test("a format that the curve lacks is refused with the list of those it has", async () => {
      const points = pointsOf(group, logs);
      for (const lacking of [...allFormats.filter((format) => !group.formats.includes(format)), "ark"]) {
        for (const options of [{ format: lacking }, { format: "arkworks", output: lacking }]) {
          const { code, message } = await refusal(subject.api.msm(points, scalars, options));
          expect(code).toBe("BAD_OPTION");
          for (const format of group.formats) expect(message).toContain(format);
        }
      }
    });

    test("the format is never guessed", async () => {
      const error = await refusal(subject.api.msm(pointsOf(group, logs), scalars, {}));
      expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining("format") });
    });

    test("bytes in another format are refused with its name", async () => {
      const finite = distinctLogs(group, 24);
      for (const actual of byteFormats(group)) {
        const bytes = pointsOf(group, finite, actual);
        for (const format of byteFormats(group)) {
          const sameBytes = hex(pointsOf(group, finite, format)) === hex(bytes);
          // These two differ only in what the sign bit means, so each decodes the other's points.
          const sameLayout =
            hasTwoSpareBits(group) && [actual, format].sort().join() === "arkworks-compressed,halo2";
          if (sameBytes || sameLayout) continue;
          const { message } = await refusal(subject.api.loadBases(bytes, { format }));
          expect.soft(message, `${actual} given as ${format}`).toContain(`"${actual}"`);
          const advised = /valid as (.*): check/.exec(message)?.[1].match(/[\w-]+/g) ?? [];
          for (const other of advised) {
            const read = await subject.api.convert(bytes, {
              format: other,
              output: actual,
              validate: "none",
            });
            expect.soft(hex(read), `${actual} advised as ${other}`).toBe(hex(bytes));
          }
        }
      }
    });
  });
}

describe.each(["shared", "sharded"])("on BLS12-377, %s", (mode) => {
  const group = groupNamed("bls12-377/g1");
  const subject = useEngine({ group, mode, threads: 3 });

  test("thousands of points keep their order through decompression", async () => {
    const logs = distinctLogs(group, 3100);
    const format = "gnark-compressed";
    const converted = await subject.api.convert(pointsOf(group, logs, format), { format, output: "evm" });
    expect(hex(converted)).toBe(hex(pointsOf(group, logs, "evm")));
  });

  test("arkworks reads snarkVM, which writes no sign and puts y = 1 in infinity", async () => {
    const logs = distinctLogs(group, 8);
    const unsigned = logs
      .map((log) => pointsOf(group, [log]))
      .map((bytes) => bytes.with(95, bytes[95] & 0x7f));
    expect(concat(unsigned)).not.toEqual(pointsOf(group, logs));
    const infinity = encodePoint(group, "arkworks", null).with(48, 1);
    const read = await subject.api.convert(concat([...unsigned, infinity]), { format: "arkworks" });
    expect(read).toEqual(pointsOf(group, [...logs, 0n]));
  });

  describe.each(["arkworks", "arkworks-compressed", "gnark", "gnark-compressed"])(
    "a count before %s",
    (format) => {
      const logs = distinctLogs(group, 9);
      const records = pointsOf(group, logs, format);
      const vector = (part, count = part.length) =>
        concat([countPrefix(format, count), pointsOf(group, part, format)]);
      const read = (source, countPrefix) => subject.api.convert(source, { format, countPrefix });

      test("is dropped from each source that has one", async () => {
        const sources = [
          vector(logs.slice(0, 4)),
          vector([]),
          pointsOf(group, [logs[4]], format),
          vector(logs.slice(5)),
        ];
        expect(await read(sources)).toEqual(records);
      });

      test("must be announced on a stream", async () => {
        expect(await read(streamOf(vector(logs)), true)).toEqual(records);
        expect(await read(streamOf(records))).toEqual(records);
        expect((await refusal(read(streamOf(vector(logs))))).message).toContain("countPrefix");
      });

      test("is refused when it is wrong or denied", async () => {
        const calls = [
          () => read(vector(logs, 8)),
          () => read(vector(logs, 10), true),
          () => read(streamOf(vector(logs, 10)), true),
          () => read(vector(logs), false),
        ];
        for (const call of calls) expect(await refusal(call())).toMatchObject({ code: "BAD_LENGTH" });
      });
    },
  );
});
