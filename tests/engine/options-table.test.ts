// Every call with every option.
import { readTableInfo } from "msm-wasm/files";
import { beforeAll, describe, expect, test } from "vitest";
import { integrityOf, le } from "../files/samples.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { bytesOf, expectRefusal, format, inEveryMode, instanceOf, outcomeOf } from "./support.ts";

/** For each option, a value that would change the outcome of any call below if it were acted on. */
const CONTRARY = {
  format: "gnark",
  validate: "subgroup",
  countPrefix: true,
  integrity: integrityOf("another file"),
  scalarFormat: "montgomery",
  reduce: false,
  output: "evm",
  offset: 1,
  maxBytes: 1,
  shards: 128,
  cache: true,
  stallMs: 1,
  retries: 0,
};

const OF_POINTS = ["format", "validate", "countPrefix", "integrity"];
const OF_SUMS = ["scalarFormat", "reduce", "output", "offset"];

/** By call: the options that it honours, and those that it refuses. It ignores the others. */
const TREATMENTS = {
  msm: [[...OF_POINTS, ...OF_SUMS], []],
  loadBases: [[...OF_POINTS, ...OF_SUMS], []],
  loadTable: [[...OF_SUMS, "validate", "integrity", "maxBytes", "cache"], ["format"]],
  convert: [[...OF_POINTS, "output"], ["offset"]],
  toEdwards: [OF_POINTS, ["output", "offset"]],
  fromEdwards: [
    ["validate", "countPrefix", "integrity", "output"],
    ["format", "offset"],
  ],
  add: [[...OF_POINTS, "output"], ["offset"]],
  scale: [[...OF_POINTS, "scalarFormat", "reduce", "output"], ["offset"]],
  "bases.msm": [OF_SUMS, OF_POINTS],
  msmAll: [
    ["scalarFormat", "reduce", "output"],
    [...OF_POINTS, "offset"],
  ],
  plan: [[], OF_POINTS],
  precompute: [[...OF_SUMS, "maxBytes"], OF_POINTS],
  exportTable: [
    ["output", "maxBytes"],
    [...OF_POINTS, "offset"],
  ],
};

/** The error that shows an honoured option at work. One that is not here gives another result. */
const EFFECTS = {
  format: /^(BAD_ENCODING|NOT_ON_CURVE)$/,
  validate: /^NOT_IN_SUBGROUP$/,
  countPrefix: /^BAD_LENGTH$/,
  integrity: /^BAD_(FILE|TABLE)$/,
  reduce: /^SCALAR_OUT_OF_RANGE$/,
  offset: /^BAD_LENGTH$/,
  maxBytes: /^OUT_OF_MEMORY$/,
  // It needs an integrity.
  cache: /^BAD_OPTION$/,
};

inEveryMode(
  (subject) => {
    const calls = {};

    beforeAll(async () => {
      const { g1, engine } = subject;
      const instance = await instanceOf(g1, 64);
      // A point of order 3 passes only "curve", and the first scalar only `reduce`.
      const points = instance.points.slice().fill(0, 0, 96).with(48, 1);
      const scalars = instance.scalars.slice().fill(0, 0, 32).fill(0xff, 32, 64);
      const loading = { format, validate: "curve", reduce: true, tuning: { accumulator: "xyzz" } };
      const bases = await g1.loadBases(points, loading);
      const table = await bytesOf(bases.exportTable());
      // The Edwards point of order 2.
      const edwards = Buffer.concat([le(0, 48), le(groupNamed("bls12-377/g1").p - 1n, 48)]);
      const sumOver = async (made) => {
        await using each = await made;
        return each.msm(scalars);
      };
      Object.assign(calls, {
        msm: (options) => g1.msm(points, scalars, { ...loading, ...options }),
        loadBases: (options) => sumOver(g1.loadBases(points, { ...loading, ...options })),
        loadTable: (options) =>
          sumOver(g1.loadTable(table, { ...loading, format: undefined, scalarFormat: "le", ...options })),
        convert: (options) => g1.convert(points, { ...loading, ...options }),
        toEdwards: (options) => g1.toEdwards(points, { ...loading, ...options }),
        fromEdwards: (options) => g1.fromEdwards(edwards, { output: format, validate: "curve", ...options }),
        add: ({ integrity, ...options }) =>
          g1.add(points, points, { ...loading, integrity: integrity && [integrity, integrity], ...options }),
        scale: (options) => g1.scale(points, scalars, { ...loading, ...options }),
        "bases.msm": (options) => bases.msm(scalars, options),
        msmAll: (options) => engine.msmAll([{ bases, scalars }], options),
        plan: (options) => bases.plan(options),
        async precompute(options) {
          await using made = await bases.precompute({ maxBytes: 40_000, ...options });
          return [await made.msm(scalars), await readTableInfo(await bytesOf(made.exportTable()))];
        },
        exportTable: (options) => bytesOf(bases.exportTable(options)),
      });
    });

    test("no option is missing here", async () => {
      const { message } = await expectRefusal(calls.plan({ unknown: 1 }), "BAD_OPTION");
      const known = message.split("There are: ")[1].match(/\w+/g);
      expect(known.sort()).toEqual([...Object.keys(CONTRARY), "signal", "onProgress", "tuning"].sort());
    });

    describe.each(Object.entries(TREATMENTS))("%s", (name, [honoured, refused]) => {
      test.each(Object.entries(CONTRARY))("with %s", async (option, value) => {
        const plain = await calls[name]({});
        const call = calls[name]({ [option]: value });
        if (refused.includes(option)) await expectRefusal(call, "BAD_OPTION");
        else if (!honoured.includes(option)) expect(await call).toEqual(plain);
        else if (EFFECTS[option]) expect((await outcomeOf(call)).code).toMatch(EFFECTS[option]);
        else expect(await call).not.toEqual(plain);
      });

      test("with signal and onProgress", async () => {
        expect(await outcomeOf(calls[name]({ signal: AbortSignal.abort("stop") }))).toBe("stop");
        const fractions = [];
        await calls[name]({ onProgress: (fraction) => fractions.push(fraction) });
        expect(fractions.at(-1)).toBe(1);
      });
    });

    test("one object serves the load and every call on its bases", async () => {
      const { points, scalars, expected } = await instanceOf(subject.g1, 64);
      const shared = {
        format,
        validate: "subgroup",
        countPrefix: false,
        integrity: integrityOf(points),
        offset: 0,
        maxBytes: 40_000,
      };
      await using bases = await subject.g1.loadBases(points, shared);
      await using table = await bases.precompute(shared);
      for (const each of [bases, table]) {
        expect(await each.msm(scalars, shared)).toEqual(expected);
        expect(await each.msm(scalars, { ...shared, validate: "none" })).toEqual(expected);
      }
    });

    test("what precompute is given becomes the table's default", async () => {
      const { points, scalars, expected } = await instanceOf(subject.g1, 64);
      await using bases = await subject.g1.loadBases([points.subarray(0, 96), points], { format });
      await using table = await bases.precompute({
        maxBytes: 40_000,
        scalarFormat: "be",
        output: "evm",
        offset: 1,
      });
      const bigEndian = scalars.map((_, i) => scalars[i ^ 31]);
      expect(await table.msm(bigEndian)).toEqual(
        await subject.g1.convert(expected, { format, output: "evm" }),
      );
      expect(await bases.msm(scalars, { offset: 1 })).toEqual(expected);
    });
  },
  ["inline"],
);
