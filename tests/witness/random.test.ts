import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { compileCircuit } from "../../tooling/circom.ts";
import { OLD_COMPILERS, valuesOf } from "../circuits/index.ts";
import { full } from "../support/environment.ts";
import { seeded } from "./numbers.ts";
import { BINARY, INPUTS, numberFor, randomCircuits, UNARY } from "./random-circuit.ts";
import { ORDERS, openSource } from "./support.ts";

const PROGRAMS = full ? 250 : 20;
const RUNS = 8;

const newest = Object.keys(ORDERS).flatMap((curve) =>
  (full ? [1, 2, 3, 4] : [1]).map((seed) => [curve, "newest", seed]),
);
const older = [
  ...Object.keys(OLD_COMPILERS).map((version) => ["bn254", version, 1]),
  ["bls12-381", "2.0.6", 1],
];

/** Gives all that a run shows: the witness or the error, and the log. */
async function observer(wasm, optimizeCircuit) {
  const circuit = await openSource(wasm, { optimizeCircuit });
  onTestFinished(() => circuit.dispose());
  expect(circuit.kind).toBe(optimizeCircuit ? "optimized" : "as given");
  return async (input) => {
    const lines = [];
    const outcome = await circuit
      .witness(input, { onLog: (line) => lines.push(line) })
      .then(valuesOf, String);
    return { outcome, lines };
  };
}

test.each(full ? [...newest, ...older] : newest)(
  `${PROGRAMS} random circuits on %s, from the %s compiler, do as circom's module does (seed %i)`,
  async (curve, compiler, seed) => {
    const [random, prime] = [seeded(`${curve} ${compiler} ${seed}`), ORDERS[curve]];
    const source = randomCircuits(random, prime, PROGRAMS);
    for (const operator of BINARY) expect(source).toContain(` ${operator} `);
    for (const operator of UNARY) expect(source).toContain(`(${operator}`);
    const folder = mkdtempSync(join(tmpdir(), "msm-wasm-random-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, "random.circom");
    writeFileSync(path, source);
    const { wasm } = await compileCircuit(path, folder, {
      curve,
      optimization: 0,
      packageVersion: OLD_COMPILERS[compiler],
    });

    const [theirs, ours] = [await observer(wasm, false), await observer(wasm, true)];
    const stops = [];
    for (let run = 0; run < PROGRAMS * RUNS; run++) {
      const input = {
        which: run % PROGRAMS,
        x: Array.from({ length: INPUTS }, () => numberFor(random, prime)),
      };
      const expected = await theirs(input);
      expect(await ours(input), `program${input.which}(${input.x})`).toEqual(expected);
      if (typeof expected.outcome === "string") stops.push(expected.outcome);
    }
    expect(stops.join()).toMatch(/fails an assertion/);
    expect(stops.length).toBeLessThan((PROGRAMS * RUNS) / 2);
  },
);
