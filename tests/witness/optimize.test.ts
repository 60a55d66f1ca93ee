import { readFileSync } from "node:fs";
import { optimizeCircuit } from "msm-wasm/groth16";
import { wtns } from "snarkjs";
import { describe, expect, test, vi } from "vitest";
import { parseInput } from "../../js/witness/json.ts";
import { readMark } from "../../js/witness/optimize.ts";
import { circuit, OLD_COMPILERS, RECIPES, valuesOf } from "../circuits/index.ts";
import { expectRefusal, outcomeOf } from "../engine/support.ts";
import { full, vectorPath, vectors } from "../support/environment.ts";
import { open, openSource } from "./support.ts";
import { assemble, disassemble, edited } from "./wat.ts";

const same = (a, b) => Buffer.compare(a, b) === 0;

async function run(source, input, options) {
  const opened = await openSource(source, options);
  const witness = await opened.witness(input).finally(() => opened.dispose());
  return { kind: opened.kind, notes: opened.notes, witness };
}

/** Where a section's content starts and ends. */
function placeOf(bytes, wanted) {
  for (let at = 8; ; ) {
    const id = bytes[at++];
    let length = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++];
      length |= (byte & 127) << shift;
    }
    if (id === wanted) return { start: at, end: at + length };
    at += length;
  }
}

const [CODE, DATA] = [10, 11];

/** circom writes its names last. */
const withoutNames = (bytes) => bytes.subarray(0, placeOf(bytes, DATA).end);

test.each(
  Object.entries(RECIPES).flatMap(([name, { curves = ["bn254"] }]) => curves.map((curve) => [name, curve])),
)("%s on %s is optimized, with or without its names, in no more memory", async (name, curve) => {
  const bytes = readFileSync(circuit(name, curve).wasm);
  const [asGiven, ...optimized] = [
    await openSource(bytes, { optimizeCircuit: false }),
    await openSource(bytes),
    await openSource(withoutNames(bytes)),
  ];
  const { input } = circuit(name, curve);
  const expected = await asGiven.witness(input).catch(String);
  for (const opened of optimized) {
    expect([opened.kind, opened.notes]).toEqual(["optimized", []]);
    expect(await opened.witness(input).catch(String)).toEqual(expected);
    expect(opened.memoryUsed()).toBe(asGiven.memoryUsed());
  }
});

test.each([
  ["chain", "bn254"],
  ["chain", "bls12-381"],
  ...Object.keys(OLD_COMPILERS).map((version) => [`checked-${version}`, "bn254"]),
])("circom's own runner gets its own witness from the optimized %s on %s", async (name, curve) => {
  const built = circuit(name, curve);
  const given = readFileSync(built.wasm);
  const optimized = await optimizeCircuit(given);
  expect([same(given, readFileSync(built.wasm)), same(optimized, given)]).toEqual([true, false]);
  const file = { type: "mem" };
  await wtns.calculate(built.input, optimized, file, { memorySize: 1 });
  expect(Buffer.from(file.data)).toEqual(readFileSync(built.wtns));
});

describe.each(["bn254", "bls12-381"])("on %s", (curve) => {
  test.each([
    [
      "2.0.7 may have",
      /\(import "runtime" "writeBufferMessage" \(func (\S+) \(type (\S+)\)\)\)(.*?)(?=\(table)/s,
      "$3(func $1 (type $2))",
    ],
    ["2.2.0 has", "(import", '(import "runtime" "printDebug" (func (param i32))) $&'],
  ])("the runtime is known after as many imports as circom %s", async (_, pattern, replacement) => {
    const { input, witness } = circuit("chain", curve);
    const result = await run(edited("chain", pattern, replacement, curve), input);
    expect([result.kind, valuesOf(result.witness)]).toEqual(["optimized", witness]);
  });
});

test("loops call none of the commonest functions for short values, and other tools can read the result", async () => {
  const text = disassemble(await optimizeCircuit(circuit("echo").wasm));
  const loop = (text) => text.match(/func \$Echo_0_run .*?(loop.*?br 0)/s)[1];
  expect(loop(disassemble(readFileSync(circuit("echo").wasm)))).toMatch(/call \$Fr_toInt/);
  expect(loop(text)).not.toMatch(/call \$Fr_(toInt|copy|lt|add)/);
});

test("instances of a template share the code that copies their constants", async () => {
  const { wasm, input } = circuit("tables");
  const [given, optimized] = [readFileSync(wasm), await optimizeCircuit(wasm)];
  const copies = (bytes) => disassemble(bytes).match(/call \$Fr_copy\b/g).length;
  expect(copies(given) - copies(optimized)).toBeGreaterThan(250);
  expect(valuesOf((await run(optimized, input)).witness)).toEqual(circuit("tables").witness);
});

describe("a module runs as given, with the reason,", () => {
  const { wasm, input, witness } = circuit("product");

  test.each([
    ["if the option says so", () => wasm, { optimizeCircuit: false }, /optimizeCircuit is false/],
    ["if it is compiled", () => new WebAssembly.Module(readFileSync(wasm)), {}, /already compiled/],
  ])("%s", async (_, source, options, reason) => {
    expect(await run(source(), input, options)).toMatchObject({
      kind: "as given",
      notes: [expect.stringMatching(reason)],
    });
    expect(valuesOf((await run(source(), input, options)).witness)).toEqual(witness);
  });

  test("if there is no memory to rewrite it", async () => {
    const instantiate = vi
      .spyOn(WebAssembly, "instantiate")
      .mockRejectedValueOnce(new RangeError("Out of memory"));
    const result = await run(wasm, input).finally(() => instantiate.mockRestore());
    expect([result.kind, valuesOf(result.witness)]).toEqual(["as given", witness]);
    expect(result.notes).toEqual([expect.stringMatching(/Out of memory/)]);
  });

  test.each([
    ["an instruction", /(func \$Fr_mul .*)i64\.mul(?=.*func \$Fr_idiv )/s, "$1i64.add", 14n],
    ["a callee", /(func \$Fr_div .*?call \$Fr_)mul/s, "$1add", 33n],
    ["a constant", '(i32.const 88) "\\fe', '(i32.const 88) "\\10', 33n],
    ["a constant, by later data,", /\)\s*$/, '(data (i32.const 700) "\\01"))', 33n],
  ])("if %s of its runtime is changed", async (_, pattern, replacement, product) => {
    const altered = edited("product", pattern, replacement);
    expect(same(await optimizeCircuit(altered), altered)).toBe(true);
    const result = await run(altered, input);
    expect([result.kind, valuesOf(result.witness)[1]]).toEqual(["as given", product]);
    expect(result.notes).toEqual([expect.stringMatching(/not that of a known version/)]);
  });

  test("if any one byte of its runtime's code is changed", async () => {
    const bytes = readFileSync(wasm);
    const { start } = placeOf(bytes, CODE);
    for (let at = 3; at < 21_000; at += full ? 7 : 499) {
      const altered = Buffer.from(bytes);
      altered[start + at] ^= 1;
      expect(
        await optimizeCircuit(altered).then(
          (result) => same(result, altered),
          ({ code }) => code === "BAD_FILE",
        ),
      ).toBe(true);
    }
  });
});

test("a module that is optimized already stays as it is, and is called optimized even when compiled", async () => {
  const { wasm, input, witness } = circuit("chain");
  const optimized = await optimizeCircuit(wasm);
  expect(same(await optimizeCircuit(optimized), optimized)).toBe(true);
  for (const source of [optimized, new WebAssembly.Module(optimized)]) {
    const result = await run(source, input);
    expect([result.kind, valuesOf(result.witness)]).toEqual(["optimized", witness]);
  }
});

test("the range that an optimized module calls blank holds no data, even past 2 GiB", async () => {
  const far = 2 ** 32 - 4096;
  const data = `(data (i32.const ${2 ** 31}) "\\01") (data (i32.const ${far}) "\\01"))`;
  const blankOf = async (source) => readMark(new WebAssembly.Module(await optimizeCircuit(source)));
  expect(await blankOf(edited("product", /\)\s*$/, data.replace(2 ** 31, 2 ** 31 + 50_000)))).toEqual([
    expect.any(Number),
    2 ** 31 + 50_000,
  ]);
  expect(await blankOf(edited("product", /\)\s*$/, data.replace(2 ** 31, 20_000)))).toEqual([20_001, far]);
});

test("optimizeCircuit returns another program as it is, refuses what is malformed, and can be aborted", async () => {
  const other = assemble("(module (func))");
  expect(same(await optimizeCircuit(other), other)).toBe(true);
  const bytes = readFileSync(circuit("product").wasm);
  const badCode = edited("product", /(func \$Product_0_run .*?)i32\.load/s, "$1i64.load");
  const badVersion = Buffer.from(bytes).fill(2, 4, 5);
  for (const malformed of [
    bytes.subarray(0, 9000),
    bytes.subarray(0, -1),
    badCode,
    badVersion,
    new Uint8Array(),
  ]) {
    await expectRefusal(optimizeCircuit(malformed), "BAD_FILE");
  }
  await expectRefusal(optimizeCircuit(7), "BAD_OPTION");
  expect(await outcomeOf(optimizeCircuit(bytes, { signal: AbortSignal.abort("no more") }))).toBe("no more");
});

test("an optimized module gives the same witness in a worker", async () => {
  const { run, runner, built } = await open("chain", { mode: "sharded" });
  expect([runner.kind, await run()]).toEqual(["optimized", built.witness]);
});

describe.runIf(vectors)("real circuits", () => {
  test.each([
    ["semaphore/semaphore-10.wasm", "semaphore/input.json"],
    ...["sha256", "rsa", ...(full ? ["email"] : [])].map((name) => [
      `circuits/${name}.wasm`,
      `circuits/${name}.input.json`,
    ]),
  ])("%s gives circom's witness, and its failure", async (wasm, json) => {
    const input = parseInput(readFileSync(vectorPath(json), "utf8"));
    const bytes = withoutNames(readFileSync(vectorPath(wasm)));
    const [theirs, ours] = [await run(bytes, input, { optimizeCircuit: false }), await run(bytes, input)];
    expect([ours.kind, same(ours.witness, theirs.witness)]).toEqual(["optimized", true]);
    const wrong = Object.fromEntries(
      Object.entries(input).map(([name, value]) => [name, [value].flat().fill(-2, 0, 1)]),
    );
    const failure = await run(bytes, wrong, { optimizeCircuit: false }).catch(String);
    expect(failure).toMatch(/assertion/);
    expect(await run(bytes, wrong).catch(String)).toBe(failure);
  });
});
