import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { wtns } from "snarkjs";
import { describe, expect, test } from "vitest";
import { captureInput } from "../../js/witness/input.ts";
import { parseInput } from "../../js/witness/json.ts";
import { toWtns } from "../../js/witness/wtns.ts";
import { valuesOf } from "../circuits/index.ts";
import { expectRefusal } from "../engine/support.ts";
import { full } from "../support/environment.ts";
import { ORDERS, open } from "./support.ts";

const r = ORDERS.bn254;
const refuses = (call, pattern) => expectRefusal(call, "BAD_INPUT", pattern);

describe("values", () => {
  test("a number that may have lost digits is refused, and the same digits otherwise arrive whole", async () => {
    const { run, runner } = await open("echo");
    for (const unsafe of [2 ** 53, -(2 ** 53), 1e30]) {
      const error = await refuses(run({ row: [1, 2, unsafe] }), /"row\[2\]".*2\^53/);
      expect(error.index).toBe(2);
    }
    const digits = "9007199254740993";
    const row = [digits, BigInt(digits), Number.MAX_SAFE_INTEGER];
    expect((await run({ row })).slice(2, 5)).toEqual([2n ** 53n + 1n, 2n ** 53n + 1n, 2n ** 53n - 1n]);
    const text = `{"one": ${digits}, "row": [-${digits}, ${r - 1n}, 1e3], "grid": [1, 2, 3, 4]}`;
    const witness = valuesOf(await runner.witness(parseInput(text)));
    expect(witness.slice(1, 5)).toEqual([2n ** 53n + 1n, r - 2n ** 53n - 1n, r - 1n, 1000n]);
  });

  test.each(Object.entries(ORDERS))(
    "negative values are residues modulo the order of %s",
    async (curve, order) => {
      const { run, runner } = await open("echo", { curve });
      expect(runner.prime).toBe(order);
      const witness = await run({
        one: -1,
        row: ["-1", -1n, 1n - order],
        grid: [-order, -order - 2n, -0, -(2 ** 31)],
      });
      const minusOne = order - 1n;
      expect(witness.slice(1, 9)).toEqual([
        minusOne,
        minusOne,
        minusOne,
        1n,
        0n,
        order - 2n,
        0n,
        order - 2n ** 31n,
      ]);
    },
  );

  test.each([
    [r, 0n],
    [String(r + 5n), 5n],
    [2n ** 256n, 2n ** 256n % r],
  ])("%s needs reduce, and is never shown", async (one, residue) => {
    const { run } = await open("echo");
    const { message } = await refuses(run({ one }), /"one".*reduce: true/);
    expect(message).not.toMatch(/\d{4}/);
    expect((await run({ one }, { reduce: true }))[1]).toBe(residue);
  });

  test("other spellings of an integer are taken", async () => {
    const { run } = await open("echo");
    const ofALibrary = { words: [77], toString: () => "77" };
    const witness = await run({
      one: ["0x10"],
      row: [true, " 12 ", ofALibrary],
      grid: Uint8Array.of(1, 2, 3, 255),
    });
    expect(witness.slice(1, 9)).toEqual([16n, 1n, 12n, 77n, 1n, 2n, 3n, 255n]);
  });

  test("what is no integer is refused, with or without reduce", async () => {
    const { run } = await open("echo");
    const others = [
      "",
      " ",
      null,
      undefined,
      1.5,
      "1.5",
      "1e3",
      "0x",
      "12n",
      NaN,
      Infinity,
      {},
      new Date(0),
      Symbol(),
    ];
    for (const value of others) {
      await refuses(run({ one: value }), /^The input "one" is no exact integer\.$/);
      await refuses(
        run(
          {
            grid: [
              [1, 2],
              [value, 4],
            ],
          },
          { reduce: true },
        ),
        /"grid\[1\]\[0\]" is no exact/,
      );
    }
    await refuses(run({ row: Array(3) }), /"row\[0\]"/);
  });
});

// The first versions' modules have no call for a signal's size.
describe.each(["echo", "echo-2.0.3", "echo-2.0.6"])("the shape of the input of %s", (name) => {
  const sizes = { one: 1, row: 3, grid: 4 };
  const ones = (count) => Array(count).fill(1);

  test("a value too many or too few is refused, even if another signal makes up for it", async () => {
    const { run, built } = await open(name);
    for (const [signal, size] of Object.entries(sizes)) {
      for (const count of [size + 1, size - 1]) {
        await refuses(
          run({ [signal]: ones(count) }),
          new RegExp(`"${signal}" has ${count} value.* takes ${size}`),
        );
      }
    }
    await refuses(run({ row: ones(4), grid: ones(3) }), /"row" has 4 values.* takes 3/);
    expect(await run()).toEqual(built.witness);
  });

  test("what is missing is counted, and what is unknown is called that", async () => {
    const { run, runner, built } = await open(name);
    await refuses(runner.witness({}), /missing 8 of the circuit's 8 values/);
    for (const [signal, size] of Object.entries(sizes)) {
      const { [signal]: _, ...rest } = built.input;
      await refuses(runner.witness(rest), new RegExp(`missing ${size} of`));
    }
    await refuses(runner.witness({ row: ones(4), grid: ones(4) }), /"row" has 4/);
    await refuses(runner.witness({ One: 1, row: ones(3), grid: ones(4) }), /"One" is unknown/);
    for (const key of ["row[0]", "main.one", "out", ""]) await refuses(run({ [key]: 1 }), /is unknown/);
    await refuses(run({ one: { x: 1 } }), /"one.x" is unknown/);
  });

  test("random inputs in any spelling and order give the witness of snarkjs", async () => {
    const { runner, built } = await open(name);
    const edges = fc.constantFrom(0n, 2n ** 31n, 2n ** 32n, 2n ** 53n, 2n ** 64n, r / 2n, r, 2n ** 256n);
    const nearEdge = fc
      .tuple(edges, fc.bigInt(-2n, 2n), fc.constantFrom(1n, -1n))
      .map(([a, b, s]) => s * (a + b));
    const spellings = fc.constantFrom(
      BigInt,
      String,
      (n) => (n < 0n ? n : `0x${n.toString(16)}`),
      (n) => (Number.isSafeInteger(Number(n)) ? Number(n) : n),
    );
    const value = fc
      .tuple(fc.oneof(nearEdge, fc.bigInt(-2n * r, 2n * r)), spellings)
      .map(([n, spell]) => spell(n));
    const list = (item, length) => fc.array(item, { minLength: length, maxLength: length });
    const signals = fc.record({
      one: value,
      row: list(value, 3),
      grid: fc.oneof(list(value, 4), list(list(value, 2), 2)),
    });
    const order = fc.shuffledSubarray(Object.keys(sizes), { minLength: 3 });
    const wasm = readFileSync(built.wasm);
    const agrees = fc.asyncProperty(signals, order, async (given, keys) => {
      const input = Object.fromEntries(keys.map((key) => [key, given[key]]));
      const scalars = await runner.witness(input, { reduce: true });
      const residues = [given.one, given.row, given.grid].flat(2).map((n) => ((BigInt(n) % r) + r) % r);
      expect(valuesOf(scalars).slice(1, 9)).toEqual(residues);
      const theirs = { type: "mem" };
      await wtns.calculate(input, wasm, theirs, { memorySize: 1 });
      expect(toWtns(scalars, runner.prime)).toEqual(theirs.data);
    });
    await fc.assert(agrees, { seed: 15, numRuns: full ? 300 : 25 });
  });
});

test("ragged lists are refused, even with the right total", async () => {
  const { run } = await open("echo");
  await refuses(run({ grid: [[1, 2, 3], [4]] }), /"grid\[1\]" is a list of 1.* a list of 3/);
  await refuses(run({ grid: [[1, 2], 3, 4] }), /"grid\[1\]" is no list.* a list of 2/);
  await refuses(run({ grid: [1, [2, 3], 4] }), /"grid\[1\]" is a list of 2.* no list/);
});

test("an input must be an object, of any realm, that does not contain itself", async () => {
  const { run, runner, built } = await open("echo");
  for (const input of [undefined, null, "{}", [1], new Map()])
    await refuses(runner.witness(input), /an object/);
  const [list, bus] = [[], {}];
  list.push(list);
  bus.next = bus;
  for (const one of [list, bus]) await refuses(run({ one }), /nested too deeply/);
  const foreign = runInNewContext(`(${JSON.stringify(built.input)})`);
  expect(valuesOf(await runner.witness(foreign))).toEqual(built.witness);
});

test("a captured input keeps nothing of its owner's", () => {
  const input = {
    row: [1, -2],
    bus: { bytes: Uint8Array.of(3), big: { words: [4], toString: () => String(input.bus.big.words[0]) } },
  };
  const captured = captureInput(input);
  input.row.fill(9);
  input.bus.bytes.fill(9);
  input.bus.big.words.fill(9);
  expect(captured.map(({ name, values }) => [name, ...values])).toEqual([
    ["row", 1n, -2n],
    ["bus.bytes", 3n],
    ["bus.big", 4n],
  ]);
});

test("a value past the order is named by its place", async () => {
  const { run } = await open("echo");
  expect(
    (
      await refuses(
        run({
          grid: [
            [1, 2],
            [r, 4],
          ],
        }),
        /"grid\[1\]\[0\]" is not below/,
      )
    ).index,
  ).toBe(2);
});

describe("buses", () => {
  const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);

  test("as objects, with dots or flat, and in any order, give the witness of circom's generator", async () => {
    const { run, runner, built } = await open("buses");
    const { segment, corners } = built.input;
    const flat = { scale: 17, corners: range(9, 16), segment: [3, 4, 5, 6, 1, 7, 8], origin: [1, 2] };
    const dotted = {
      "origin.y": 2,
      "origin.x": 1,
      "segment.ends[1]": { y: 6, x: 5 },
      "segment.ends[0].x": 3,
      "segment.ends[0].y": 4,
      segment: { weights: segment.weights, isOpen: true },
      "corners[1]": corners[1],
      "corners[0]": corners[0],
      scale: 17,
    };
    for (const input of [built.input, flat, dotted]) {
      expect(valuesOf(await runner.witness(input))).toEqual(built.witness);
    }
    expect(await run({ origin: Object.assign(Object.create(null), { y: 2, x: 1 }) })).toEqual(built.witness);
  });

  test("a field that is unknown, missing or given twice is refused", async () => {
    const { run, runner, built } = await open("buses");
    await refuses(run({ origin: { x: 1, z: 2 } }), /"origin.z" is unknown/);
    await refuses(run({ origin: { x: 1 } }), /missing 1 of/);
    await refuses(
      run({ segment: { ...built.input.segment, weights: [7] } }),
      /"segment.weights" has 1 value,/,
    );
    await refuses(
      run({ corners: [built.input.corners[0], [1, 2]] }),
      /"corners\[1\]\[0\]" must be an object/,
    );
    // Each of these has the right total.
    await refuses(run({ origin: { x: 1 }, "origin.x": 2 }), /"origin.x" is given twice/);
    const { scale: _, ...rest } = built.input;
    await refuses(runner.witness({ "origin.y": 2, ...rest, origin: [1, 2] }), /"origin.y" is given twice/);
  });
});

describe("parseInput", () => {
  test("changes only the numbers that a double could round", () => {
    const long = "12345678901234567890";
    const text = `\ufeff{"a\\"${long}": ["${long}", "\\\\", ${long}, 15, -2, 1.5, true, 1.00000000000000000001, 1e-400]}\r\n`;
    expect(parseInput(text)).toEqual({
      [`a"${long}`]: [long, "\\", long, 15, -2, 1.5, true, "1.00000000000000000001", "1e-400"],
    });
  });

  test("reads a string of twenty million escapes, and a number of as many digits", () => {
    const { a, b } = parseInput(`{"a":"${"\\n".repeat(2e7)}","b":${"7".repeat(2e7)}}`);
    expect([a.length, b.length]).toEqual([2e7, 2e7]);
  });

  test.each([
    "",
    '{"secret": 1234,}',
    '{"secret": 0000000000000000001234}',
    `{"secret": "${'\\"'.repeat(1e5)}`,
  ])("refuses bad text without quoting it (%#)", async (text) => {
    const error = await refuses((async () => parseInput(text))(), /^The input is not valid JSON\.$/);
    expect(error.cause).toBeUndefined();
  });
});
