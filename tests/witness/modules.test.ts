import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { wtns } from "snarkjs";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseInput } from "../../js/witness/json.ts";
import { toWtns } from "../../js/witness/wtns.ts";
import { compileCircuit } from "../../tooling/circom.ts";
import { circuit, OLD_COMPILERS, RECIPES, valuesOf } from "../circuits/index.ts";
import { expectRefusal } from "../engine/support.ts";
import { vectorPath, vectors } from "../support/environment.ts";
import { open, openSource } from "./support.ts";
import { assemble, edited } from "./wat.ts";

const withImport = (name) =>
  edited("product", "(import", `(import "runtime" "${name}" (func (param i32))) $&`);

async function witnessOf(source, input) {
  const runner = await openSource(source);
  return runner.witness(input).finally(() => runner.dispose());
}

const everyBuild = Object.entries(RECIPES)
  .filter(([name]) => name !== "empty-input-2.1.4")
  .flatMap(([name, { curves = ["bn254"] }]) => curves.map((curve) => [name, curve]));

test.each(everyBuild)("%s on %s gives the file of circom's own generator, twice", async (name, curve) => {
  const { runner, built } = await open(name, { curve });
  expect(runner.witnessSize).toBe(built.witness.length);
  for (const _ of [1, 2]) {
    expect(Buffer.from(toWtns(await runner.witness(built.input), runner.prime))).toEqual(
      readFileSync(built.wtns),
    );
  }
});

test.runIf(vectors)("Semaphore's witness is that of snarkjs", async () => {
  const wasm = vectorPath("semaphore/semaphore-10.wasm");
  const input = parseInput(readFileSync(vectorPath("semaphore/input.json"), "utf8"));
  const theirs = { type: "mem" };
  await wtns.calculate(input, wasm, theirs);
  expect(Buffer.compare(await witnessOf(wasm, input), theirs.data.subarray(76))).toBe(0);
});

test.each([
  ["product", 3],
  ["all-private", 2],
  ["unconstrained", 1],
  ["chain-O1", 5],
  ["no-input", 1],
  ["empty-input", 1],
  // Their inputs equal their outputs, so the simplifier drops them.
  ["echo", 8],
  ["echo-2.0.3", 8],
  ["echo-2.0.6", 8],
  ...["checked", ...Object.keys(OLD_COMPILERS).map((version) => `checked-${version}`)].map((name) => [
    name,
    3,
  ]),
])("a witness of %s has %i outputs and inputs", async (name, count) => {
  expect((await open(name)).runner.mostPublic).toBe(count);
});

test("outputs and inputs are counted behind a table of inputs that has grown, without those that are dropped", async () => {
  const folder = mkdtempSync(join(tmpdir(), "msm-wasm-inputs-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const used = Array.from(
    { length: 300 },
    (_, i) => `signal input a${i}; squares[${i}] <== a${i} * a${i}; squares[${i}] * a${i} === 8;`,
  );
  const body = `signal input unused[5]; signal output out; signal squares[300]; ${used.join(" ")} out <== a0 * a1;`;
  writeFileSync(
    join(folder, "many.circom"),
    `pragma circom 2.0.0; template Many() { ${body} } component main = Many();`,
  );
  const runner = await openSource((await compileCircuit(join(folder, "many.circom"), folder)).wasm);
  expect([runner.mostPublic, runner.witnessSize]).toEqual([301, 602]);
});

test("a circuit without input values gives its output or an error, never zero", async () => {
  for (const name of ["no-input", "no-input-2.0.3", "empty-input"]) {
    expect(await (await open(name)).run()).toEqual([1n, 42n]);
  }
  const { run, built } = await open("empty-input-2.1.4");
  expect(built.witness).toEqual([1n, 0n]);
  await expectRefusal(run(), "BAD_FILE", /before 2\.1\.6/);
});

describe.each(["checked", ...Object.keys(OLD_COMPILERS).map((version) => `checked-${version}`)])(
  "%s",
  (name) => {
    test("fails, fails and succeeds, with no text carried over", async () => {
      const lines = [];
      const { run, built } = await open(name, { onLog: (line) => lines.push(line) });
      // circom 2.0.3 tells no lines.
      const at = (line) => (name.endsWith("2.0.3") ? "" : ` line: ${line}\\b`);
      await expectRefusal(run({ a: 0 }), "BAD_INPUT", new RegExp(`assertion.*template NonZero_0${at(6)}`));
      const second = await expectRefusal(
        run({ square: 8 }),
        "BAD_INPUT",
        new RegExp(`template Checked_1${at(20)}`),
      );
      expect(second.message).not.toMatch(/NonZero/);
      expect(await run()).toEqual(built.witness);
      expect(lines).toEqual(["1", "7", "4", "7", "4", "7"]);
    });
  },
);

test("the circuit may be any source, a path or a module", async () => {
  const { wasm, input, witness } = circuit("product");
  const bytes = readFileSync(wasm);
  const sources = [
    wasm,
    pathToFileURL(wasm),
    bytes,
    new Blob([bytes]),
    new Response(bytes),
    createReadStream(wasm),
  ];
  for (const source of [...sources, new WebAssembly.Module(bytes)]) {
    expect(valuesOf(await witnessOf(source, input))).toEqual(witness);
  }
});

test("a module that imports printDebug, as those of circom 2.2.0 do, runs", async () => {
  const { input, witness } = circuit("product");
  expect(valuesOf(await witnessOf(withImport("printDebug"), input))).toEqual(witness);
});

test.each([
  ["an unknown import", () => withImport("printMore"), /imports runtime\.printMore/],
  [
    "the interface of circom 1",
    () => assemble('(import "env" "memory" (memory 1)) (func (export "getNVars"))'),
    /from circom 1.*snarkjs.*prove/,
  ],
  ["another program", () => assemble("(module)"), /no witness module/],
  ["a key", () => circuit("product").zkey, /it is a zkey file/],
  ["a web page", () => Buffer.from("<!doctype html><title>404</title>"), /HTML/],
  ["half a module", () => readFileSync(circuit("product").wasm).subarray(0, 9000), /cut short/],
  ["an empty file", () => new Uint8Array(), /no WebAssembly/],
])("%s is refused by name", (_, source, pattern) => expectRefusal(openSource(source()), "BAD_FILE", pattern));

test("a missing file, and what is no source, are refused", async () => {
  await expectRefusal(openSource("none.wasm"), "LOAD_FAILED", /none\.wasm/);
  await expectRefusal(openSource("http://"), "BAD_OPTION", /no valid URL/);
  await expectRefusal(openSource(7), "BAD_OPTION", /^circuit must be/);
});

test("a circuit whose memory cannot grow is out of memory, and then runs a smaller input", async () => {
  const runner = await openSource(edited("greedy", /\(memory \S+ \d+/, "$& 32"));
  await expectRefusal(runner.witness({ turns: 1, depth: 100 }), "OUT_OF_MEMORY", /circuit's memory/);
  const { input, witness } = circuit("greedy");
  expect(valuesOf(await runner.witness(input))).toEqual(witness);
});
