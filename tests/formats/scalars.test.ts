import { beforeAll, describe, expect, test } from "vitest";
import { concat, countPrefix, encodeScalars } from "../msm/oracle/encode.ts";
import { builtGroups, distinctLogs, oracleSum, pointsOf, refusal, useEngine } from "../msm/support/engine.ts";
import { randomScalars } from "../msm/support/random.ts";
import { isBuilt } from "../support/builds.ts";

const DEFAULT_ORDER = {
  arkworks: "le",
  gnark: "be",
  snarkjs: "le",
  evm: "be",
  halo2: "le",
  "halo2-legacy": "le",
  edwards: "le",
};

const mentioning = (...numbers) => expect.stringMatching(numbers.map((n) => `(?=.*\\b${n}\\b)`).join(""));

for (const [index, group] of builtGroups.entries()) {
  describe(group.name, () => {
    const isSharded = index % 2 === 0 && isBuilt({ curve: group.curve, mode: "sharded" });
    const subject = useEngine({ group, mode: isSharded ? "sharded" : "shared", threads: 3 });
    const logs = distinctLogs(group, 17);
    const scalars = [0n, 1n, group.order - 1n, ...randomScalars(group, 14)];
    const expected = oracleSum(group, logs, scalars);
    const tooLarge = [group.order, group.order + 1n, 2n ** 255n, 2n ** 256n - 1n];
    let bases;

    beforeAll(async () => {
      bases = await subject.load(logs);
    });

    test.each(["le", "be", "montgomery"])(
      "%s is read, as set on the call or on the bases",
      async (scalarFormat) => {
        const bytes = encodeScalars(group, scalarFormat, scalars);
        expect(await bases.msm(bytes, { scalarFormat })).toEqual(expected);
        await using preset = await subject.api.loadBases(pointsOf(group, logs), {
          format: "arkworks",
          scalarFormat,
        });
        expect(await preset.msm(bytes)).toEqual(expected);
        expect(await preset.msm(encodeScalars(group, "be", scalars), { scalarFormat: "be" })).toEqual(
          expected,
        );
      },
    );

    test.each(group.formats)("%s implies its owner's byte order, or demands one", async (format) => {
      const order = DEFAULT_ORDER[format.replace("-compressed", "")];
      const options = { format, output: "arkworks", validate: "curve" };
      const call = subject.api.msm(
        pointsOf(group, logs, format),
        encodeScalars(group, order, scalars),
        options,
      );
      if (order) expect(await call).toEqual(expected);
      else
        expect(await refusal(call)).toMatchObject({
          code: "BAD_OPTION",
          message: expect.stringContaining("scalarFormat"),
        });
    });

    test("a count in front is accepted only where it agrees", async () => {
      const counted = (count) =>
        concat([countPrefix("arkworks", count), encodeScalars(group, "le", scalars)]);
      expect(await bases.msm(counted(17))).toEqual(expected);
      expect(await refusal(bases.msm(counted(16)))).toMatchObject({ code: "BAD_LENGTH" });
    });

    test("r and above are refused with the first index", async () => {
      for (const scalar of tooLarge) {
        const bad = scalars.with(11, scalar).with(15, scalar);
        const forms = [
          [bad],
          [encodeScalars(group, "le", bad)],
          [encodeScalars(group, "be", bad), { scalarFormat: "be" }],
          [encodeScalars(group, "le", bad), { scalarFormat: "montgomery" }],
        ];
        for (const [given, options] of forms) {
          const error = await refusal(bases.msm(given, options));
          expect(error).toMatchObject({ code: "SCALAR_OUT_OF_RANGE", index: 11 });
        }
      }
      expect(await bases.msm(scalars)).toEqual(expected);
    });

    test("the index counts scalars, whatever the offset and the shard", async () => {
      await using many = await subject.load(distinctLogs(group, 1).flatMap((log) => Array(5000).fill(log)));
      const bad = Array(4500).fill(1n).fill(group.order, 1777);
      const error = await refusal(many.msm(encodeScalars(group, "le", bad), { offset: 301 }));
      expect(error).toMatchObject({ code: "SCALAR_OUT_OF_RANGE", index: 1777 });
    });

    test("the wrong byte order is suggested as the cause", async () => {
      const { message } = await refusal(bases.msm(encodeScalars(group, "be", Array(17).fill(255n))));
      expect(message).toMatch(/byte order/);
    });

    test("reduce takes any 256-bit scalar modulo r", async () => {
      const large = [...tooLarge, 2n * group.order, 2n * group.order - 1n, ...scalars.slice(6)];
      const sum = oracleSum(group, logs, large);
      expect(await bases.msm(large, { reduce: true })).toEqual(sum);
      for (const scalarFormat of ["le", "be"]) {
        expect(
          await bases.msm(encodeScalars(group, scalarFormat, large), { scalarFormat, reduce: true }),
        ).toEqual(sum);
      }
      const inverseOfR = group.Fr.inv(2n ** 256n % group.order);
      const asMontgomery = await bases.msm(encodeScalars(group, "le", large), {
        scalarFormat: "montgomery",
        reduce: true,
      });
      expect(asMontgomery).toEqual(
        oracleSum(
          group,
          logs,
          large.map((scalar) => scalar * inverseOfR),
        ),
      );
    });

    test("a bigint outside 256 bits is refused, also with reduce", async () => {
      for (const scalar of [-1n, 2n ** 256n]) {
        const error = await refusal(bases.msm(scalars.with(4, scalar), { reduce: true }));
        expect(error).toMatchObject({ code: "SCALAR_OUT_OF_RANGE", index: 4 });
      }
    });

    test("unequal counts are refused with both", async () => {
      for (const n of [0, 13, 23]) {
        const given = randomScalars(group, n);
        const both = { code: "BAD_LENGTH", message: mentioning(17, n) };
        expect(await refusal(bases.msm(given))).toMatchObject(both);
        expect(
          await refusal(subject.api.msm(pointsOf(group, logs), given, { format: "arkworks" })),
        ).toMatchObject(both);
      }
      const pastTheEnd = await refusal(bases.msm(scalars.slice(4), { offset: 5 }));
      expect(pastTheEnd).toMatchObject({ code: "BAD_LENGTH", message: mentioning(17, 13) });
      expect(await bases.msm(scalars)).toEqual(expected);
    });

    test("a ragged length is refused with its size", async () => {
      const ragged = (bytes) => ({ code: "BAD_LENGTH", message: mentioning(bytes.length) });
      const cutScalars = encodeScalars(group, "le", scalars).subarray(0, -1);
      expect(await refusal(bases.msm(cutScalars))).toMatchObject(ragged(cutScalars));
      const cutPoints = pointsOf(group, logs).subarray(0, -1);
      expect(await refusal(subject.api.loadBases(cutPoints, { format: "arkworks" }))).toMatchObject(
        ragged(cutPoints),
      );
      expect(await bases.msm(scalars)).toEqual(expected);
    });
  });
}
