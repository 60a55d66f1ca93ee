// Sizes and windows that are too costly for every configuration.
import { expectedSum, generateInstance, generatePoints, generateScalars } from "msm-wasm/testing";
import { describe, expect, test } from "vitest";
import { full } from "../support/environment.ts";
import { concat, encodeScalars } from "./oracle/encode.ts";
import { fromCoordinates, groupNamed, groups } from "./oracle/groups.ts";
import { distinctLogs, oracleSum, pointsOf, useEngine } from "./support/engine.ts";
import { digitScalars } from "./support/hard-inputs.ts";
import { randomScalars } from "./support/random.ts";

const trusted = { format: "arkworks", validate: "curve" };

for (const group of groups) {
  describe(group.name, () => {
    const subject = useEngine({ group, mode: "shared" });

    test.each([8192, 65536])("%i copies of one point and scalar, in batch-affine buckets", async (n) => {
      const logs = distinctLogs(group, 1);
      const [scalar] = randomScalars(group, 1);
      const copies = (record) => concat(Array(n).fill(record));
      const tuning = { accumulator: "affine" };
      const scalars = copies(encodeScalars(group, "le", [scalar]));
      const sum = await subject.api.msm(copies(pointsOf(group, logs)), scalars, { ...trusted, tuning });
      expect(sum).toEqual(oracleSum(group, logs, [BigInt(n) * scalar]));
      await subject.expectRan(tuning);
    });

    if (full || group.name === "bn254/g1") {
      test.each([17, 18, 19, 20])("digits at the limits of window %i", async (window) => {
        const scalars = digitScalars(group, window);
        const logs = distinctLogs(group, scalars.length);
        for (const glv of full ? [false, true] : [window % 2 === 0]) {
          await using bases = await subject.load(logs, { glv });
          await subject.expectSum(bases, logs, scalars, { tuning: { window, glv } });
        }
      });
    }

    if (full || group.name === "bn254/g2") {
      test("22,529 points in 13-bit windows", async () => {
        const { points, scalars, expected } = await generateInstance(subject.api, {
          n: 22529,
          format: "arkworks",
        });
        const tuning = { window: 13, glv: true };
        expect(await subject.api.msm(points, scalars, { ...trusted, tuning })).toEqual(expected);
        await subject.expectRan(tuning);
      });
    }
  });
}

const n = full ? 2 ** 22 : 2 ** 15;
const PIECES = 64;

describe.each(["bn254/g1", "bls12-377/g1"])(`${n} points on %s`, (name) => {
  const group = groupNamed(name);
  const subject = useEngine({ group, mode: "shared" });

  test("uniform and witness-like scalars give the sum that the logarithms predict", async () => {
    const { api } = subject;
    const points = await generatePoints(api, { n, format: "arkworks" });
    await using bases = await api.loadBases(points, { format: "arkworks", output: "bigint" });

    const uniform = await generateScalars(api, { n, distribution: "uniform" });
    expect(await bases.msm(uniform)).toEqual(await expectedSum(api, { scalars: uniform, output: "bigint" }));

    const witness = await generateScalars(api, { n, distribution: "witness" });
    const expected = await expectedSum(api, { scalars: witness, output: "bigint" });
    expect(await bases.msm(witness)).toEqual(expected);

    const tuning = { window: full ? 20 : 16 };
    expect(await bases.msm(witness, { tuning })).toEqual(expected);
    await subject.expectRan(tuning);

    let pieces = null;
    for (let offset = 0; offset < n; offset += n / PIECES) {
      const piece = await bases.msm(witness.subarray(32 * offset, 32 * (offset + n / PIECES)), { offset });
      pieces = group.add(pieces, fromCoordinates(piece));
    }
    expect(pieces).toEqual(fromCoordinates(expected));
  }, 3_600_000);
});
