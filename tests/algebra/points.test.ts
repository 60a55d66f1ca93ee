// The transform of points and a point's multiples, against BigInt arithmetic on discrete logarithms.
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../engine/support.ts";
import { pointOffSubgroup } from "../formats/bad-points.ts";
import { encodePoints } from "../msm/oracle/encode.ts";
import { groupNamed, groups } from "../msm/oracle/groups.ts";
import { distinctLogs, pointsOf } from "../msm/support/engine.ts";
import { randomScalars, range } from "../msm/support/random.ts";
import { full } from "../support/environment.ts";
import { evaluate, matrix, power, startForTest } from "./support.ts";

const format = "arkworks";

const subjects = matrix.flatMap((options) =>
  groups
    .filter(({ curve }) => curve === options.curve)
    .map((group) => ({ ...options, group, name: group.name })),
);

describe.each(subjects)("$name on $backend, $mode", ({ group, name: _, ...options }) => {
  const r = group.order;
  const isBroad =
    full || (group.name === "bn254/g1" && options.backend === "fma" && options.mode === "shared");

  test("the transform of points is that of their logarithms", async () => {
    const engine = await startForTest(options);
    const api = engine[group.group];
    for (const n of (isBroad ? [1, 2, 4, 8, 32] : [2, 8]).filter((n) => (r - 1n) % BigInt(n) === 0n)) {
      // Infinity, and a pair that is equal and one that is opposite.
      const logs = distinctLogs(group, n).map((log, i) => [0n, log, 3n, log, 3n, log, r - 3n][i] ?? log);
      const root = engine.fr.root(n);
      for (const shift of [1n, 11n]) {
        const values = range(0, n).map((i) => evaluate(logs, shift * power(root, BigInt(i), r), r));
        expect(await api.ntt(pointsOf(group, logs), { format, shift })).toEqual(pointsOf(group, values));
        expect(await api.ntt(pointsOf(group, values), { format, shift, inverse: true })).toEqual(
          pointsOf(group, logs),
        );
      }
    }
  });

  test("multiples are right with a table and without one", async () => {
    const engine = await startForTest(options);
    const api = engine[group.group];
    const edges = [0n, 1n, 2n, r - 1n, r / 2n, 2n ** 127n, 2n ** 128n - 1n];
    for (const log of [5n, 0n]) {
      const point = pointsOf(group, [log]);
      expect(await api.multiples(point, edges, { format })).toEqual(
        pointsOf(
          group,
          edges.map((each) => each * log),
        ),
      );
      expect(await api.multiples(point, [], { format })).toEqual(new Uint8Array());
      const scalars = [...randomScalars(group, isBroad ? 1500 : 200), ...edges];
      const expected = await api.scale(Buffer.concat(scalars.map(() => point)), scalars, { format });
      expect(Buffer.compare(await api.multiples(point, scalars, { format }), expected)).toBe(0);
      expect(
        Buffer.compare(await api.multiples(point, await engine.fr.vector(scalars), { format }), expected),
      ).toBe(0);
    }
  });
});

test.each([2, 3, 8])("%i workers without shared memory share a transform", async (threads) => {
  const group = groupNamed("bn254/g1");
  const { g1, fr } = await startForTest({ mode: "sharded", threads });
  const [one, logs] = [pointsOf(group, [1n]), randomScalars(group, 512)];
  const points = await g1.multiples(one, logs, { format });
  for (const options of [
    {},
    { inverse: true },
    { shift: 5n },
    { shift: 5n, inverse: true, root: fr.root(512) ** 3n % fr.order },
  ]) {
    const expected = await g1.multiples(one, await fr.ntt(logs, options), { format, output: "gnark" });
    expect(Buffer.compare(await g1.ntt(points, { format, output: "gnark", ...options }), expected)).toBe(0);
  }
});

test.each(["shared", "sharded"])("what does not fit is refused, %s", async (mode) => {
  const group = groupNamed("bls12-381/g1");
  const { g1, fr } = await startForTest({ curve: "bls12-381", mode });
  const points = (n) => pointsOf(group, distinctLogs(group, n));
  const stray = encodePoints(group, format, [group.generator, pointOffSubgroup(group)]);
  for (const n of [0, 3]) await expectRefusal(g1.ntt(points(n), { format }), "BAD_LENGTH", /power of two/);
  await expectRefusal(g1.ntt(points(4), { format, root: 1n }), "BAD_OPTION", /root/);
  await expectRefusal(g1.ntt(points(4), { format, shift: 0n }), "BAD_OPTION", /shift/);
  expect((await expectRefusal(g1.ntt(stray, { format }), "NOT_IN_SUBGROUP")).index).toBe(1);
  for (const n of [0, 2])
    await expectRefusal(g1.multiples(points(n), [1n], { format }), "BAD_LENGTH", /one point/);
  await expectRefusal(g1.multiples(stray.subarray(96), [1n], { format }), "NOT_IN_SUBGROUP");
  const scalars = range(0, 100).map((i) => (i < 70 ? 1n : fr.order));
  expect(
    (await expectRefusal(g1.multiples(points(1), scalars, { format }), "SCALAR_OUT_OF_RANGE")).index,
  ).toBe(70);
  const [point] = await g1.convert(pointsOf(group, [2n]), { format, output: "bigint" });
  expect(await g1.multiples(point, [3n], { format: "bigint", output: format })).toEqual(
    pointsOf(group, [6n]),
  );
});
