// Every public call's result is that of its arguments as they were given, whatever becomes of them afterwards.
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { createEngine } from "msm-wasm/bn254";
import { readWtns } from "msm-wasm/files";
import { createProver, createVerifier, groth16, optimizeCircuit, packKey } from "msm-wasm/groth16";
import { generatePoints } from "msm-wasm/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { circuit } from "../circuits/index.ts";
import { integrityOf } from "../files/samples.ts";
import { encodeScalars } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { randomScalars } from "../msm/support/random.ts";
import { full } from "../support/environment.ts";
import { bytesOf, MODES, PATIENT } from "./support.ts";

const group = groupNamed("bn254/g1");
const chain = circuit("chain");
const format = "arkworks";
/** More than is converted between two pauses. */
const LONG = 2048;

/** Bytes of points and keys, which alone may be read later. */
const exempt = new WeakSet();
const lent = (bytes) => exempt.add(bytes) && bytes;
const fileOf = (path) => new Uint8Array(readFileSync(path));

const CHANGES = {
  overwrite: (value) => ({ bigint: 7n, string: "7", number: 7, boolean: !value })[typeof value] ?? value,
  remove: () => undefined,
};

/** Changes all that can be reached from `value`, from the leaves up. Handles are frozen. */
function spoil(value, change, empties) {
  if (typeof value !== "object" || value === null || exempt.has(value) || Object.isFrozen(value)) return;
  if (value instanceof Uint8Array) return void value.fill(empties ? 0 : 1);
  if (value instanceof URL) return void Object.assign(value, { pathname: "/elsewhere" });
  for (const [name, part] of Object.entries(value)) {
    spoil(part, change, empties);
    value[name] = change(part);
  }
  if (empties && Array.isArray(value)) value.length = 0;
}

const signalsOf = ({ publicSignals }) => publicSignals;
const valuesOf = (vector) => vector.read({ output: "bigint" });
const using = (use) => async (handle) => use(handle).finally(() => handle.dispose());

describe.each(full ? MODES : ["sharded"])("%s", (mode) => {
  const at = {};
  const start = () => ({ mode, threads: 2, ...PATIENT });
  beforeAll(async () => {
    at.engine = await createEngine(start());
    Object.assign(at, at.engine);
    at.points = lent(await generatePoints(at.g1, { n: LONG, format }));
    at.list = await at.g1.convert(at.points, { format, output: "bigint" });
    at.g2List = await generatePoints(at.g2, { n: 1, format: "bigint" });
    at.bases = await at.g1.loadBases(at.points, { format });
    at.table = lent(await bytesOf(at.bases.exportTable()));
    at.vector = await at.fr.powers(3n, 8);
    at.key = lent(fileOf(chain.zkey));
    at.prover = await createProver(at.key, { circuit: chain.wasm, ...start() });
    at.claim = await at.prover.prove(chain.wtns);
    at.verifier = await createVerifier(chain.verificationKey, start());
  });
  afterAll(() =>
    Promise.all([at.engine.dispose(), at.prover.dispose(), at.verifier.dispose(), groth16.release()]),
  );

  const all = randomScalars(group, LONG);
  const list = (n = LONG) => all.slice(0, n);
  const bytes = (n) => encodeScalars(group, "be", list(n));
  const points = (n = LONG) => structuredClone(at.list.slice(0, n));
  const few = () => lent(at.points.subarray(0, 8 * 64));
  const be = () => ({ scalarFormat: "be" });
  const options = () => ({ format, output: "gnark", tuning: { window: 5 }, ...be() });
  const ofLists = () => ({ format: "bigint", output: "gnark" });
  const claim = () => structuredClone([at.claim.publicSignals, at.claim.proof]);
  const input = () => structuredClone(chain.input);
  const sumOver = using((bases) => bases.msm(bytes()));
  const proveWith = using(async (prover) => signalsOf(await prover.fullProve(chain.input)));

  /** By name: the function, its arguments, and what to compare if not the result itself. */
  const CALLS = {
    createEngine: () => [createEngine, [start()], using(async ({ info }) => info)],
    "msm of bytes": () => [
      at.g1.msm,
      [[at.points], bytes(), { ...options(), integrity: [integrityOf(at.points)] }],
    ],
    "msm of lists": () => [at.g1.msm, [points(), list(), ofLists()]],
    loadBases: () => [at.g1.loadBases, [points(), { ...ofLists(), ...be() }], sumOver],
    loadTable: () => [at.g1.loadTable, [at.table, { output: "gnark", ...be() }], sumOver],
    "bases.msm": () => [at.bases.msm, [list(LONG - 1), { offset: 1 }]],
    precompute: () => [at.bases.precompute, [{ maxBytes: 2 ** 20, output: "evm", ...be() }], sumOver],
    exportTable: () => [at.bases.exportTable, [{ output: "gnark" }], bytesOf],
    plan: () => [at.bases.plan, [{ tuning: { window: 5 } }]],
    msmAll: () => [
      at.engine.msmAll,
      [
        [
          { bases: at.bases, scalars: list(9), offset: 2 },
          { bases: at.bases, scalars: bytes() },
        ],
        be(),
      ],
    ],
    convert: () => [at.g1.convert, [points(), ofLists()]],
    add: () => [at.g1.add, [points(), points().reverse(), ofLists()]],
    scale: () => [at.g1.scale, [few(), bytes(8), options()]],
    multiples: () => [at.g1.multiples, [points(1)[0], list(), ofLists()]],
    "g1.ntt": () => [at.g1.ntt, [points(8), { ...ofLists(), shift: 5n }]],
    pairingCheck: () => {
      const [{ x, y }] = at.list;
      const g2 = structuredClone([...at.g2List, ...at.g2List]);
      return [
        at.engine.pairingCheck,
        [
          [
            { x, y },
            { x, y: group.p - y },
          ],
          g2,
          { format: "bigint" },
        ],
      ];
    },
    "fr.ntt": () => [at.fr.ntt, [list(), { shift: 5n, inverse: true }]],
    nttAll: () => [at.fr.nttAll, [[bytes(), list(4)], be()]],
    "vector of a list": () => [at.fr.vector, [list()], using(valuesOf)],
    "vector of bytes": () => [at.fr.vector, [bytes(), be()], using(valuesOf)],
    powers: () => [at.fr.powers, [group.order + 2n, 5, { reduce: true }], using(valuesOf)],
    "vector.mul": () => [at.vector.mul, [group.order + 2n, { reduce: true }], using(valuesOf)],
    "vector.ntt": () => [at.vector.ntt, [{ shift: 5n }], using(valuesOf)],
    "vector.read": () => [at.vector.read, [be()]],
    readWtns: () => [readWtns, [fileOf(chain.wtns)]],
    createProver: () => {
      const more = { circuit: fileOf(chain.wasm), verificationKey: chain.verificationKey };
      return [createProver, [[at.key], { ...more, integrity: [integrityOf(at.key)], ...start() }], proveWith];
    },
    "createProver of URLs": () => {
      const [key, module] = [chain.zkey, chain.wasm].map((path) => new URL(`file://${path}`));
      return [createProver, [key, { circuit: module, ...start() }], proveWith];
    },
    "prove of a file": () => [at.prover.prove, [fileOf(chain.wtns), { check: true }], signalsOf],
    "prove of a list": () => [at.prover.prove, [chain.witness], signalsOf],
    "prove of scalars": () => [at.prover.prove, [encodeScalars(group, "be", chain.witness), be()], signalsOf],
    fullProve: () => [at.prover.fullProve, [input()], signalsOf],
    witness: () => [at.prover.witness, [input()]],
    packKey: () => [packKey, [at.key, { circuit: fileOf(chain.wasm), compress: false, ...start() }], bytesOf],
    optimizeCircuit: () => [optimizeCircuit, [fileOf(chain.wasm)]],
    createVerifier: () => [
      createVerifier,
      [chain.verificationKey, start()],
      using((made) => made.verify(...claim())),
    ],
    verify: () => [at.verifier.verify, claim()],
    explain: () => [at.verifier.explain, claim()],
    verifyAll: () => [at.verifier.verifyAll, [[structuredClone(at.claim), structuredClone(at.claim)]]],
    "groth16.prove": () => [
      groth16.prove,
      [at.key, { type: "mem", data: fileOf(chain.wtns) }, undefined, start()],
      signalsOf,
    ],
    "groth16.fullProve": () => [
      groth16.fullProve,
      [input(), fileOf(chain.wasm), { type: "mem", data: at.key }, start()],
      signalsOf,
    ],
    "groth16.verify": () => [groth16.verify, [chain.verificationKey, ...claim()]],
    exportSolidityCallData: () => [groth16.exportSolidityCallData, claim().reverse()],
  };

  test.each(Object.keys(CALLS))("%s", async (name) => {
    const outcome = async (afterwards) => {
      const [call, args, inspect = (result) => result] = CALLS[name]();
      const pending = call(...args);
      afterwards(args);
      return JSON.stringify(await inspect(await pending), (_, value) =>
        typeof value === "bigint" ? `${value}n` : value,
      );
    };
    const expected = await outcome(() => {});
    expect(expected).not.toBe("false");
    const property = fc.asyncProperty(
      fc.constantFrom(...Object.keys(CHANGES)),
      fc.boolean(),
      async (how, empties) => {
        expect((await outcome((args) => spoil(args, CHANGES[how], empties))) === expected).toBe(true);
      },
    );
    const examples = [
      ["overwrite", false],
      ["remove", true],
    ];
    await fc.assert(property, { examples, numRuns: full ? 8 : 2, endOnFailure: true });
  });
});
