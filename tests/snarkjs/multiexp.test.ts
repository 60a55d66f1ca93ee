import { BigBuffer } from "ffjavascript";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { MsmError } from "../../js/errors.ts";
import { heldBases, multiExp } from "../../js/snarkjs/multiexp.ts";
import { le, orderOf, range, snarkjsPoints } from "../files/samples.ts";
import { pointOffSubgroup } from "../formats/bad-points.ts";
import { encodePoint } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { full } from "../support/environment.ts";
import { newCurve, stockAndPatched } from "./curves.ts";

const LOGS = [3, 0, 5, 5, -5, 0, 7];

afterEach(() => vi.restoreAllMocks());

describe.each(full ? ["bn254", "bls12-381"] : ["bls12-381"])("on %s", (name) => {
  let stock, patched, boost;
  beforeAll(async () => {
    ({ stock, patched, boost } = await stockAndPatched(name, { mode: "inline" }));
  });
  afterAll(() => boost.dispose());

  describe.each(["G1", "G2"])("%s.multiExpAffine", (group) => {
    const bases = new Uint8Array(snarkjsPoints(name, group.toLowerCase(), LOGS));
    const pointSize = bases.length / LOGS.length;
    const scalarsOf = (width) => Uint8Array.from(range(LOGS.length * width), (i) => 255 - ((i * i) % 251));

    async function expectStockSum(points, scalars, given = [points, scalars]) {
      const before = boost.calls;
      const sum = await patched[group].multiExpAffine(...given);
      expect(boost.calls).toBe(before + 1);
      const expected = await stock[group].multiExpAffine(points, scalars);
      expect(boost.calls).toBe(before + 1);
      expect(sum).toHaveLength(expected.length);
      expect(stock[group].toAffine(sum)).toEqual(stock[group].toAffine(expected));
    }

    test.each(full ? [0, 1, 4, 31, 32, 33, 64, 65] : [0, 4, 32, 33])(
      "takes any scalars of %i bytes",
      (width) => expectStockSum(bases, scalarsOf(width)),
    );

    test("gives infinity for no points, and for terms that cancel", async () => {
      await expectStockSum(new Uint8Array(), new Uint8Array());
      await expectStockSum(bases, Uint8Array.of(0, 9, 1, 2, 3, 9, 0));
    });

    test.runIf(name !== "bn254" || group === "G2")(
      "gives snarkjs's sum outside the subgroup too",
      async () => {
        vi.spyOn(console, "warn").mockImplementation(() => {});
        const oracle = groupNamed(`${name}/${group.toLowerCase()}`);
        const points = bases.slice();
        points.set(encodePoint(oracle, "snarkjs", pointOffSubgroup(oracle)), 3 * pointSize);
        const sums = [patched, stock].map(async (curve) =>
          curve[group].toAffine(await curve[group].multiExpAffine(points, scalarsOf(32))),
        );
        expect(await sums[0]).toEqual(await sums[1]);
      },
    );

    test("refuses a point off the curve in a proof, but not in the check of a ceremony", async () => {
      vi.spyOn(console, "warn").mockImplementation(() => {});
      const damaged = bases.slice(0, 4 * pointSize).with(0, bases[0] ^ 1);
      const sumOn = (curve, width, label) =>
        curve[group].multiExpAffine(damaged, scalarsOf(width).slice(0, 4 * width), undefined, label);
      await expect(sumOn(patched, 32, "multiexp H")).rejects.toMatchObject({ code: "NOT_ON_CURVE" });
      for (const call of [[4, "tauG1_2"], [32, "tauG1_2_transformed"], [32]])
        expect(await sumOn(patched, ...call)).toEqual(await sumOn(stock, ...call));
    });

    test("takes paged buffers", async () => {
      const scalars = scalarsOf(32);
      const onePage = new BigBuffer(scalars.length);
      onePage.set(scalars);
      // Real pages have 1 GiB. These end inside a point, as those do on BLS12-381.
      const buffers = [bases.slice(0, 100), bases.slice(100)];
      const twoPages = { buffers, byteLength: bases.length, slice: (start, end) => bases.slice(start, end) };
      await expectStockSum(bases, scalars, [twoPages, onePage]);
    });

    test("is served in its chunked form, once ffjavascript has that", async () => {
      const G = patched[group];
      expect(G.multiExpAffineChunked).toBeUndefined();
      G.multiExpAffineChunked = () => expect.unreachable();
      const read = async (offset, length) => bases.slice(offset, offset + length);
      const sum = await G.multiExpAffineChunked(read, bases.length, scalarsOf(32), null, "A", {});
      expect(G.eq(sum, await stock[group].multiExpAffine(bases, scalarsOf(32)))).toBe(true);
    });

    test("refuses ragged scalars and a point off the curve", async () => {
      const G = patched[group];
      await expect(G.multiExpAffine(bases, new Uint8Array(33))).rejects.toMatchObject({
        code: "BAD_LENGTH",
        message: expect.stringMatching(/33 bytes .* 7 points/),
      });
      const damaged = bases.with(2 * pointSize, bases[2 * pointSize] ^ 1);
      await expect(G.multiExpAffine(damaged, scalarsOf(32))).rejects.toMatchObject({
        code: "NOT_ON_CURVE",
        index: 2,
      });
    });
  });

  describe.each(["fft", "ifft"])("Fr.%s", (method) => {
    const valuesOf = (count) => {
      const order = orderOf(name);
      return new Uint8Array(Buffer.concat(range(count).map((i) => le((order - 1n) / BigInt(i + 1), 32))));
    };

    // From 64 on, snarkjs's roots differ from those of other libraries.
    test.each(full ? range(15).map((bits) => 2 ** bits) : [1, 2, 256])(
      "equals snarkjs's on %i values",
      async (count) => {
        const values = valuesOf(count);
        const paged = new BigBuffer(values.length);
        paged.set(values);
        const expected = await stock.Fr[method](values);
        const { ffts } = boost;
        expect(await patched.Fr[method](values)).toEqual(expected);
        expect(await patched.Fr[method](paged)).toEqual(expected);
        expect([boost.ffts, values]).toEqual([ffts + 2, valuesOf(count)]);
      },
    );

    test("leaves a list, and a length that has no root, to snarkjs", async () => {
      vi.spyOn(console, "warn").mockImplementation(() => {});
      const { bypassed } = boost;
      const list = range(4).map((i) => stock.Fr.e(i));
      expect(await patched.Fr[method](list)).toEqual(await stock.Fr[method](list));
      await expect(patched.Fr[method](valuesOf(3))).rejects.toThrow(/multiple of 2/);
      expect(boost.bypassed).toBe(bypassed + 2);
    });
  });
});

describe("an MSM too large for the engine's memory", () => {
  const count = 1000;
  const logs = range(count).map((i) => i % 9);
  const scalars = Buffer.concat(range(count).map((i) => le(i, 32)));
  const bases = snarkjsPoints("bn254", "g1", logs);
  let G1;
  beforeAll(async () => {
    ({ G1 } = await newCurve("bn254"));
  });

  function withRoomFor(points, compute) {
    const msm = async (part, partScalars) => {
      if (part.length > 64 * points) throw new MsmError("OUT_OF_MEMORY", "no room");
      return compute(new Uint8Array(part), new Uint8Array(partScalars));
    };
    return multiExp(G1, heldBases(bases), scalars, msm);
  }

  test("is summed in parts", async () => {
    const expected = logs.reduce((sum, log, i) => sum + log * i, 0);
    const sum = await withRoomFor(300, G1.multiExpAffine);
    expect(Buffer.from(G1.toAffine(sum))).toEqual(snarkjsPoints("bn254", "g1", [expected]));
  });

  test("names a bad point by its index in the whole", async () => {
    const summing = withRoomFor(500, (_, part) => {
      if (part[0] === 0) return G1.zero;
      throw new MsmError("NOT_ON_CURVE", "Point 7 is not on the curve.", { index: 7 });
    });
    await expect(summing).rejects.toMatchObject({ index: 507, message: "Point 507 is not on the curve." });
  });

  test.each([4, 32, 40])("wipes its copies of %i-byte scalars, also on failure", async (width) => {
    const given = new Uint8Array(count * width).fill(7);
    const copies = [];
    const kept = (bytes) => copies.push(bytes) && bytes;
    const paged = { byteLength: given.length, slice: (start, end) => kept(given.slice(start, end)) };
    const failing = (_, part) => Promise.reject(new Error(`${kept(part)[0]}`));
    await expect(multiExp(G1, heldBases(bases), paged, failing)).rejects.toThrow("7");
    expect(copies.map((copy) => copy.some(Boolean))).toEqual([false, false]);
  });

  test("fails if even a small part is too large", async () => {
    await expect(withRoomFor(10, G1.multiExpAffine)).rejects.toMatchObject({ code: "OUT_OF_MEMORY" });
  });
});
