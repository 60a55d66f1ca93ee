// Every call with every option, against the table in docs/api.md.
import { readFileSync } from "node:fs";
import { readTableInfo } from "msm-wasm/files";
import { beforeAll, describe, expect, test } from "vitest";
import { CALLS } from "../../js/api/usage.ts";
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
};

/** By call and option: "honoured", "harmless", "agreeing" or "refused". */
function documented() {
  const page = readFileSync(new URL("../../docs/api.md", import.meta.url), "utf8");
  const [heading, , ...rows] = page
    .match(/^\| Call \| Honoured .*(\n\|.*)+/m)[0]
    .split("\n")
    .map((row) => row.split("|").slice(1, -1));
  const treatments = heading.slice(1).map((cell) => cell.trim().toLowerCase());
  const namesIn = (cell) => cell.match(/(?<=`)[\w.]+(?=`)/g) ?? [];
  const listed = (cells, option) => treatments[cells.findIndex((cell) => namesIn(cell).includes(option))];
  return rows.flatMap(([calls, ...cells]) =>
    namesIn(calls).map((call) => [call, (option) => listed(cells, option) ?? "refused"]),
  );
}

const TABLE = documented();

test("the docs show the table that the code has", async () => {
  expect(TABLE.map(([call]) => call).sort()).toEqual(Object.keys(CALLS).sort());
  for (const [call, treatmentOf] of TABLE) {
    for (const option of Object.keys(CONTRARY)) {
      const inCode = Object.keys(CALLS[call]).find((treatment) => CALLS[call][treatment].includes?.(option));
      expect.soft(treatmentOf(option), `${call} with ${option}`).toBe(inCode ?? "refused");
    }
  }
});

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
          sumOver(
            g1.loadTable(table, { scalarFormat: "le", reduce: true, tuning: loading.tuning, ...options }),
          ),
        convert: (options) => g1.convert(points, { ...loading, ...options }),
        toEdwards: (options) => g1.toEdwards(points, { ...loading, ...options }),
        fromEdwards: (options) => g1.fromEdwards(edwards, { output: format, validate: "curve", ...options }),
        add: (options) => g1.add(points, points, { ...loading, ...options }),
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

    describe.each(TABLE)("%s", (name, treatmentOf) => {
      test.each(Object.entries(CONTRARY))("with %s", async (option, value) => {
        const plain = await calls[name]({});
        const call = calls[name]({ [option]: value });
        const treatment = treatmentOf(option);
        if (treatment === "harmless") return expect(await call).toEqual(plain);
        if (treatment === "refused") return void (await expectRefusal(call, "BAD_OPTION", /cannot honour/));
        if (treatment === "agreeing")
          return void (await expectRefusal(call, "BAD_OPTION", /^(?!.*cannot honour)/));
        const outcome = await call.catch((error) => error);
        expect(outcome.message ?? "").not.toMatch(/cannot honour|were loaded/);
        // 64 bases have one best table for any number of shards.
        if (option !== "shards") expect(outcome).not.toEqual(plain);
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
