// Sizes that are too costly for every configuration.
import { expectedSum, generateInstance, generatePoints, generateScalars } from "msm-wasm/testing";
import { describe, expect, test } from "vitest";
import { full } from "../support/environment.ts";
import { concat, encodeScalars } from "./oracle/encode.ts";
import { fromCoordinates, groupNamed } from "./oracle/groups.ts";
import { builtGroups, distinctLogs, oracleSum, pointsOf, useEngine } from "./support/engine.ts";
import { accumulatorsOf } from "./support/matrix.ts";
import { randomScalars } from "./support/random.ts";

const trusted = { format: "arkworks", validate: "curve" };

for (const group of builtGroups) {
  describe(group.name, () => {
    const subject = useEngine({ group, mode: "shared" });

    const counts = full || group.name === "bls12-377/g1" ? [8192, 65536] : [8192];

    test.each(counts)("%i copies of one point and scalar, in batch-affine buckets", async (n) => {
      const logs = distinctLogs(group, 1);
      const [scalar] = randomScalars(group, 1);
      const copies = (record) => concat(Array(n).fill(record));
      const tuning = { accumulator: "affine" };
      const scalars = copies(encodeScalars(group, "le", [scalar]));
      const sum = await subject.api.msm(copies(pointsOf(group, logs)), scalars, { ...trusted, tuning });
      expect(sum).toEqual(oracleSum(group, logs, [BigInt(n) * scalar]));
      await subject.expectRan(tuning);
    });

    // 22,529 points in 13-bit windows once lost a window of the GLV halves in another library.
    test("thousands of points fill wide windows on each accumulator", async () => {
      const n = full || group.name === "bn254/g2" ? 22529 : 5000;
      const { points, scalars, expected } = await generateInstance(subject.api, { n, format: "arkworks" });
      for (const accumulator of accumulatorsOf(group)) {
        const tuning = { accumulator, window: 13, glv: accumulator === "affine" };
        expect(await subject.api.msm(points, scalars, { ...trusted, tuning }), accumulator).toEqual(expected);
        await subject.expectRan(tuning);
      }
    });
  });
}

const LARGEST = full ? 2 ** 22 : 2 ** 15;
const PIECES = 64;

describe.each(["bn254/g1", "bls12-377/g1"])(`${LARGEST} points on %s`, (name) => {
  const group = groupNamed(name);
  const subject = useEngine({ group, mode: "shared" });

  test("uniform and witness-like scalars give the sum that the logarithms predict", async () => {
    const { api } = subject;
    const n = LARGEST;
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
