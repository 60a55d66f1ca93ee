// Bad points are refused with the index of the first, and the engine then works as before.
import { MsmError } from "msm-wasm";
import { afterEach, describe, expect, test } from "vitest";
import { encodePoint } from "../msm/oracle/encode.ts";
import { cofactorGroups } from "../msm/oracle/groups.ts";
import { distinctLogs, oracleSum, pointsOf, refusal, useEngine } from "../msm/support/engine.ts";
import { accumulatorsOf, describeMatrix, engineAxes } from "../msm/support/matrix.ts";
import { pick, randomScalars, range } from "../msm/support/random.ts";
import { full } from "../support/environment.ts";
import {
  plant,
  pointOffSubgroup,
  recordOffCurve,
  recordsOutOfRange,
  recordsWithBadFlags,
  torsionPoints,
} from "./bad-points.ts";

/** Few points are tested one by one, and many, in each of three shards, through random subset sums. */
const FEW = 6;
const MANY = 1100;

/** A check by one random combination would let opposite points of order 2 through in half of these. */
const REPEATS = full ? 48 : 12;

describeMatrix({ backend: engineAxes.backend, mode: engineAxes.mode }, (configuration) => {
  const { group, mode, share } = configuration;
  const subject = useEngine({ ...configuration, threads: mode === "inline" ? 1 : 3 });
  const record = (point, format = "arkworks") => encodePoint(group, format, point);
  const hasCofactor = cofactorGroups.includes(group);

  afterEach(() => subject.expectStillWorks());

  /** The scalars are all zero, so that no point is needed for the sum. */
  function sumWithZeros(n, planted, { format = "arkworks", ...options } = {}) {
    return subject.api.msm(plant(group, format, n, planted), Array(n).fill(0n), { format, ...options });
  }

  async function expectRefused(call, code, index, label) {
    const message = expect.stringMatching(`\\b${index}\\b`);
    expect(await refusal(call), label).toEqual({ code, index, message });
  }

  describe.each(share(group.formats))("in %s", (format) => {
    test("a coordinate of p is refused at every level", async () => {
      for (const bad of recordsOutOfRange(group, format)) {
        for (const validate of ["subgroup", "curve", "none"]) {
          await expectRefused(
            sumWithZeros(FEW, { 4: bad }, { format, validate }),
            "BAD_ENCODING",
            4,
            validate,
          );
        }
      }
    });

    for (const [fault, bad] of Object.entries(recordsWithBadFlags(group, format))) {
      test(`${fault} is refused`, () =>
        expectRefused(sumWithZeros(FEW, { 2: bad }, { format }), "BAD_ENCODING", 2));
    }

    test("a point off the curve is refused", async () => {
      const planted = { 3: recordOffCurve(group, format) };
      await expectRefused(sumWithZeros(FEW, planted, { format }), "NOT_ON_CURVE", 3);
      await expectRefused(sumWithZeros(FEW, planted, { format, validate: "curve" }), "NOT_ON_CURVE", 3);
      await expectRefused(
        subject.api.convert(plant(group, format, FEW, planted), { format }),
        "NOT_ON_CURVE",
        3,
      );
    });

    if (hasCofactor) {
      test("a point off the subgroup is refused, unless the caller vouches for it", async () => {
        const points = plant(group, format, FEW, { 5: record(pointOffSubgroup(group), format) });
        await expectRefused(subject.api.loadBases(points, { format }), "NOT_IN_SUBGROUP", 5);
        await expectRefused(subject.api.convert(points, { format }), "NOT_IN_SUBGROUP", 5);
        expect(await subject.api.convert(points, { format, validate: "curve" })).toEqual(points);
      });
    }
  });

  test("of several bad points the first is named, whatever its fault", async () => {
    const faults = [
      ["BAD_ENCODING", recordsOutOfRange(group, "arkworks")[0]],
      ["NOT_ON_CURVE", recordOffCurve(group, "arkworks")],
      ...(hasCofactor ? [["NOT_IN_SUBGROUP", record(pointOffSubgroup(group))]] : []),
    ];
    const cases = faults.flatMap(([code, first]) => faults.map(([, later]) => ({ code, first, later })));
    for (const [i, { code, first, later }] of share([...cases.entries()])) {
      const index = 117 * i;
      const planted = { [index]: first, [index + 140]: later, [MANY - 1]: later };
      await expectRefused(sumWithZeros(MANY, planted), code, index);
    }
  });

  test("good points give the same sum at every level", async () => {
    const logs = distinctLogs(group, MANY).with(77, 0n);
    const scalars = randomScalars(group, 9);
    for (const validate of ["subgroup", "curve", "none"]) {
      await using bases = await subject.api.loadBases(pointsOf(group, logs), {
        format: "arkworks",
        validate,
      });
      expect(await bases.msm(scalars, { offset: 70 })).toEqual(oracleSum(group, logs.slice(70), scalars));
    }
  });

  test("unchecked bad points give a sum or an MsmError on every accumulator", async () => {
    const torsion = hasCofactor ? torsionPoints(group).map(([, point]) => record(point)) : [];
    const yIsZero = record({ x: group.generator.x, y: [0n, 0n] });
    const bad = [recordOffCurve(group, "arkworks"), yIsZero, ...torsion];
    const points = plant(group, "arkworks", 30, { ...[...bad, ...bad, ...bad] });
    const scalars = Array(30).fill(randomScalars(group, 1)[0]);
    for (const accumulator of accumulatorsOf(group)) {
      const options = { format: "arkworks", validate: "none", tuning: { accumulator } };
      const outcome = await subject.api.msm(points, scalars, options).catch((error) => error);
      if (outcome instanceof MsmError) expect(outcome.code).toMatch(/^NOT_(ON_CURVE|IN_SUBGROUP)$/);
      else expect(outcome).toHaveLength(yIsZero.length);
    }
  });

  if (!hasCofactor) return;

  test("good points pass the subset sums, though they double and cancel there", async () => {
    const logs = range(0, MANY).map((i) => pick([1n, -1n, 2n, -2n, 0n], i));
    await using bases = await subject.api.loadBases(pointsOf(group, logs), { format: "arkworks" });
    await subject.expectSum(bases, logs, Array(MANY).fill(1n), {});
  });

  describe.each(torsionPoints(group))("a point of %s", (_, torsion) => {
    const shifted = (log, shift) => record(group.add(group.pointOf(log), shift));
    const opposites = (i, j) => ({ [i]: shifted(5n, torsion), [j]: shifted(9n, group.negate(torsion)) });

    test("is refused", async () => {
      await expectRefused(sumWithZeros(FEW, { 0: record(torsion) }), "NOT_IN_SUBGROUP", 0);
      await expectRefused(sumWithZeros(MANY, { [MANY - 1]: record(torsion) }), "NOT_IN_SUBGROUP", MANY - 1);
    });

    test("is found every time, though its opposite is on another base", async () => {
      await expectRefused(sumWithZeros(FEW, opposites(1, 4)), "NOT_IN_SUBGROUP", 1);
      for (const repeat of share(range(0, group.degree === 1 ? REPEATS : 3))) {
        const index = 20 * repeat;
        await expectRefused(sumWithZeros(MANY, opposites(index, index + 1)), "NOT_IN_SUBGROUP", index);
      }
    });
  });
});
