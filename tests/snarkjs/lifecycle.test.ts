import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { accelerate } from "msm-wasm/snarkjs";
import * as snarkjs from "snarkjs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { root } from "../support/environment.ts";
import { ceremony, circuit, makeKey, terminateSnarkjs, verify } from "./circuit.ts";

const { r1cs, witness } = circuit("bn254");
let zkey;

beforeAll(async () => {
  zkey = await makeKey("groth16", r1cs, await ceremony("bn254", 3));
});
afterAll(terminateSnarkjs);

/** Makes a proof, checks it, and gives the number of its MSMs that each boost served. */
async function served(boosts, { prover = snarkjs, options = undefined } = {}) {
  const before = boosts.map((boost) => boost.calls);
  const proved = await prover.groth16.prove(zkey, witness, undefined, options);
  const counts = boosts.map((boost, i) => boost.calls - before[i]);
  expect(await verify(zkey, proved)).toBe(true);
  return counts;
}

test("the patch survives singleThread, terminate and a second copy of ffjavascript", async () => {
  const boost = await accelerate(snarkjs);
  expect(await served([boost], { options: { singleThread: true } })).toEqual([5]);

  await terminateSnarkjs();
  expect(await served([boost])).toEqual([5]);

  const first = globalThis.curve_bn128;
  const commonJsCopy = createRequire(import.meta.url)("snarkjs");
  expect(globalThis.curve_bn128).toBeNull();
  expect(await served([boost], { prover: commonJsCopy })).toEqual([5]);
  expect(Object.getPrototypeOf(globalThis.curve_bn128.G1)).not.toBe(Object.getPrototypeOf(first.G1));
  await Promise.all([boost.dispose(), first.tm.terminate()]);
});

test("dispose leaves snarkjs as it was", async () => {
  const { G1, G2 } = await snarkjs.curves.getCurveFromName("bn254");
  const state = () => [
    ...[G1, G2, Object.getPrototypeOf(G1)].map((each) =>
      Object.getOwnPropertyDescriptor(each, "multiExpAffine"),
    ),
    ...["curve_bn128", "curve_bls12381"].map((name) => Object.getOwnPropertyDescriptor(globalThis, name)),
  ];
  const before = state();
  const boost = await accelerate(snarkjs, { curve: "bn128", threads: 1, backend: "portable" });
  expect(boost.info).toMatchObject({ curve: "bn254", threads: 1, backend: "portable" });
  expect(state()).not.toEqual(before);
  await Promise.all([boost.dispose(), boost[Symbol.asyncDispose]()]);
  expect(state()).toEqual(before);
  expect(await served([boost])).toEqual([0]);
});

test("a proof that is under way outlives dispose", async () => {
  const boost = await accelerate(snarkjs);
  const debug = (message) => message === "Reading B2 Points" && setImmediate(boost.dispose);
  const proved = await snarkjs.groth16.prove(zkey, witness, { debug });
  expect(boost.calls).toBeGreaterThan(1);
  expect(boost.calls).toBeLessThan(5);
  expect(await verify(zkey, proved)).toBe(true);
});

test("of several boosts, the newest for the curve serves", async () => {
  const boosts = [];
  for (const curve of ["bn254", "bn254", "bn254", "bls12-381"])
    boosts.push(await accelerate(snarkjs, { curve, mode: "inline" }));
  await boosts[0].dispose();
  expect(await served(boosts)).toEqual([0, 0, 5, 0]);
  await boosts[2].dispose();
  expect(await served(boosts)).toEqual([0, 5, 0, 0]);
  await boosts[1].dispose();
  expect(await served(boosts)).toEqual([0, 0, 0, 0]);
  await boosts[3].dispose();
});

test.each([
  [snarkjs.groth16, {}, /whole snarkjs module/],
  [undefined, {}, /whole snarkjs module/],
  [snarkjs, { curve: "pallas" }, /no curve "pallas"/],
  [snarkjs, { validate: "all" }, /validate/],
  [snarkjs, { threads: -1 }, /threads/],
])("a mistake is refused at once (%#)", async (module, options, cause) => {
  const error = { code: "BAD_OPTION", message: expect.stringMatching(cause) };
  await expect(accelerate(module, options)).rejects.toMatchObject(error);
});

test("a CommonJS script that never disposes ends by itself", async () => {
  const script = `
    const snarkjs = require("snarkjs");
    require("msm-wasm/snarkjs").accelerate(snarkjs).then(async (boost) => {
      const { G1 } = await snarkjs.curves.getCurveFromName("bn254", { singleThread: true });
      console.log(G1.eq(await G1.multiExpAffine(G1.oneAffine, Uint8Array.of(2)), G1.two), boost.calls);
    });`;
  const { stdout } = await promisify(execFile)(process.execPath, ["-e", script], {
    cwd: root,
    timeout: 120_000,
  });
  expect(stdout).toBe("true 1\n");
});
