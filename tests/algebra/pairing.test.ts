// The pairing check. A product of pairings is 1 exactly if the products of the logarithms add up to 0.
import { bls12_381 } from "@noble/curves/bls12-381.js";
import { bn254 } from "@noble/curves/bn254.js";
import { expect, test } from "vitest";
import { expectRefusal } from "../engine/support.ts";
import { pointOffSubgroup } from "../formats/bad-points.ts";
import { encodePoints } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { distinctLogs, pointsOf } from "../msm/support/engine.ts";
import { matrix, power, startForTest } from "./support.ts";

const format = "arkworks";
const NOBLE = { bn254, "bls12-381": bls12_381 };
const groupsOf = (curve) => [groupNamed(`${curve}/g1`), groupNamed(`${curve}/g2`)];

test.each(matrix.filter(({ curve }) => groupsOf(curve)[1]))("$curve on $backend, $mode", async (options) => {
  const engine = await startForTest(options);
  const [g1, g2] = groupsOf(options.curve);
  const r = g1.order;
  const check = (left, right) => engine.pairingCheck(pointsOf(g1, left), pointsOf(g2, right), { format });
  expect(await check([], [])).toBe(true);
  expect([await check([1n], [1n]), await check([0n], [1n]), await check([1n], [0n])]).toEqual([
    false,
    true,
    true,
  ]);
  for (const n of [2, 3, 4, 5, 9, 35]) {
    const left = distinctLogs(g1, n).map((log, i) => (i === 2 ? 0n : log));
    const right = distinctLogs(g2, n).map((log, i) => (i === 3 ? 0n : log));
    const rest = left.reduce((sum, log, i) => (i > 0 ? sum + log * right[i] : sum), 0n) % r;
    left[0] = ((r - rest) * power(right[0], r - 2n, r)) % r;
    expect(await check(left, right), `${n} pairs`).toBe(true);
    for (const i of [0, n > 4 ? n - 1 : 1])
      expect(await check(left.with(i, left[i] + 1n), right), `${n} pairs`).toBe(false);
  }
});

test.each(Object.keys(NOBLE))("%s agrees with noble", async (curve) => {
  const engine = await startForTest({ curve });
  const { G1, G2, fields, pairingBatch } = NOBLE[curve];
  for (const last of [-47n, -46n]) {
    const pairs = [
      [3n, 4n],
      [5n, 7n],
      [last, 1n],
    ].map(([a, b]) => ({
      g1: G1.Point.BASE.multiply(fields.Fr.create(a)),
      g2: G2.Point.BASE.multiply(b),
    }));
    const [left, right] = ["g1", "g2"].map((name) => pairs.map((pair) => pair[name].toAffine()));
    const expected = fields.Fp12.eql(pairingBatch(pairs), fields.Fp12.ONE);
    expect([await engine.pairingCheck(left, right, { format: "bigint" }), expected]).toEqual([
      last === -47n,
      last === -47n,
    ]);
  }
});

test.each(["shared", "sharded"])("what does not fit is refused, %s", async (mode) => {
  const engine = await startForTest({ curve: "bls12-381", mode });
  const groups = groupsOf("bls12-381");
  const good = groups.map((group) => pointsOf(group, [1n, 2n]));
  await expectRefusal(engine.pairingCheck(good[0].subarray(96), good[1], { format }), "BAD_LENGTH");
  await expectRefusal(engine.pairingCheck(...good), "BAD_OPTION", /format/);
  for (const [side, group] of groups.entries()) {
    const lists = good.with(side, encodePoints(group, format, [group.generator, pointOffSubgroup(group)]));
    expect((await expectRefusal(engine.pairingCheck(...lists, { format }), "NOT_IN_SUBGROUP")).index).toBe(1);
  }
  expect(await engine.pairingCheck(...good, { format })).toBe(false);
});

test("a curve without a pairing has no such call", async () => {
  expect(await startForTest({ curve: "vesta" })).not.toHaveProperty("pairingCheck");
});
