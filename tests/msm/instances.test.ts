// Benchmarks and other tests trust the instances of msm-wasm/testing, so the oracle checks them.
import {
  describeGroup,
  expectedSum,
  generateInstance,
  generatePoints,
  generateScalars,
} from "msm-wasm/testing";
import { describe, expect, test } from "vitest";
import { byteFormats, decodeScalars, encodePoint, encodePoints } from "./oracle/encode.ts";
import { fromCoordinates, groupNamed } from "./oracle/groups.ts";
import { builtGroups, useEngine } from "./support/engine.ts";
import { distributions } from "./support/matrix.ts";

const plainSum = (group, points, scalars) =>
  decodeScalars(scalars).reduce(
    (sum, k, i) => group.add(sum, group.multiply(fromCoordinates(points[i]), k)),
    null,
  );

for (const group of builtGroups) {
  describe(group.name, () => {
    const subject = useEngine({ group });

    test("an instance's answer is the sum of its terms", async () => {
      const { points, scalars, expected } = await generateInstance(subject.api, {
        n: 4,
        seed: 7,
        format: "bigint",
      });
      expect(fromCoordinates(expected)).not.toBeNull();
      expect(fromCoordinates(expected)).toEqual(plainSum(group, points, scalars));
    });

    test("points are distinct, the same in every format, and known at a far offset", async () => {
      const { api } = subject;
      const points = await generatePoints(api, { n: 1100, seed: 3, format: "bigint" });
      expect(new Set(points.map((point) => fromCoordinates(point).x[0])).size).toBe(1100);
      const scalars = await generateScalars(api, { n: 2 });
      const sum = await expectedSum(api, { seed: 3, scalars, offset: 1098, output: "bigint" });
      expect(fromCoordinates(sum)).toEqual(plainSum(group, points.slice(1098), scalars));
      for (const format of byteFormats(group)) {
        const first = encodePoints(group, format, points.slice(0, 3).map(fromCoordinates));
        expect(await generatePoints(api, { n: 3, seed: 3, format }), format).toEqual(first);
      }
    });

    test("describeGroup gives the order and the size of each format", () => {
      const { order, formats } = describeGroup(subject.api);
      expect(order).toBe(group.order);
      expect(Object.keys(formats).sort()).toEqual(group.formats.toSorted());
      for (const format of byteFormats(group)) {
        expect(formats[format].size, format).toBe(encodePoint(group, format, null).length);
      }
    });
  });
}

describe("scalars", () => {
  const group = groupNamed("bls12-377/g1");
  const subject = useEngine({ group });
  const n = 400;
  const distinct = (scalars) => new Set(scalars).size;
  const bits = (scalars) => scalars.filter((scalar) => scalar < 2n).length;
  const shapes = {
    uniform: (scalars) =>
      distinct(scalars) === n && scalars.some((scalar) => 10n * scalar > 9n * group.order),
    witness: (scalars) => bits(scalars) > n / 3 && scalars.some((scalar) => scalar >> 200n),
    bits: (scalars) => bits(scalars) === n && distinct(scalars) === 2,
    equal: (scalars) => distinct(scalars) === 1 && bits(scalars) === 0,
    few: (scalars) => distinct(scalars) > 1 && distinct(scalars) <= 32,
    small: (scalars) => distinct(scalars) > 32 && scalars.every((scalar) => scalar < 2n ** 64n),
    negative: (scalars) => scalars.some((scalar) => group.order - scalar <= 2n ** 64n),
  };

  test.each(distributions)(
    "%s ones are in range, have their shape and follow the seed",
    async (distribution) => {
      const generate = (seed) => generateScalars(subject.api, { n, seed, distribution });
      const scalars = decodeScalars(await generate(1));
      expect(scalars.filter((scalar) => scalar < group.order)).toHaveLength(n);
      expect(scalars).toSatisfy(shapes[distribution]);
      expect(await generate(1)).toEqual(await generate(1));
      expect(await generate(1)).not.toEqual(await generate(2));
    },
  );
});
