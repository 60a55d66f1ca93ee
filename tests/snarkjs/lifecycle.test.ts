import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { groth16 } from "msm-wasm/groth16";
import { accelerate } from "msm-wasm/snarkjs";
import * as snarkjs from "snarkjs";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import { circuit } from "../circuits/index.ts";
import { full, root } from "../support/environment.ts";
import { terminateSnarkjs } from "./circuit.ts";

const { zkey, wtns: witness, verificationKey } = circuit("product");
const inline = { mode: "inline" };
const verify = ({ publicSignals, proof }) => groth16.verify(verificationKey, publicSignals, proof);
const warnings = () => vi.spyOn(console, "warn").mockImplementation(() => {}).mock.calls;

afterEach(() => vi.restoreAllMocks());
afterAll(terminateSnarkjs);

/** Makes a proof, checks it, and gives the number of its MSMs that each boost served. */
async function served(boosts, { prover = snarkjs, options = undefined } = {}) {
  const before = boosts.map((boost) => boost.calls);
  const proved = await prover.groth16.prove(zkey, witness, undefined, options);
  const counts = boosts.map((boost, i) => boost.calls - before[i]);
  expect(await verify(proved)).toBe(true);
  return counts;
}

test("the patch survives singleThread, terminate and a second copy of ffjavascript", async () => {
  const boost = await accelerate(snarkjs, inline);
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
  const { G1, G2, Fr } = await snarkjs.curves.getCurveFromName("bn254");
  const state = () => [
    ...[G1, G2, Object.getPrototypeOf(G1)].map((each) =>
      Object.getOwnPropertyDescriptor(each, "multiExpAffine"),
    ),
    ...[Fr, Object.getPrototypeOf(Fr)].map((each) => Object.getOwnPropertyDescriptor(each, "ifft")),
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
  const boost = await accelerate(snarkjs, { threads: 1 });
  const debug = (message) => message === "Reading B2 Points" && setImmediate(boost.dispose);
  const proved = await snarkjs.groth16.prove(zkey, witness, { debug });
  expect(boost.calls).toBeGreaterThan(1);
  expect(boost.calls).toBeLessThan(5);
  expect(await verify(proved)).toBe(true);
});

test("of several boosts, the newest for the curve serves, and one that is passed by warns once", async () => {
  const warned = warnings();
  const boosts = [];
  for (const curve of ["bn254", "bn254", "bn254", "bls12-381"])
    boosts.push(await accelerate(snarkjs, { curve, mode: "inline" }));
  await boosts[0].dispose();
  expect(await served(boosts)).toEqual([0, 0, 5, 0]);
  await boosts[2].dispose();
  expect(await served(boosts)).toEqual([0, 5, 0, 0]);
  expect(warned).toEqual([]);
  await boosts[1].dispose();
  expect(await served(boosts)).toEqual([0, 0, 0, 0]);
  expect(boosts.map((boost) => boost.bypassed)).toEqual([0, 0, 0, 11]);
  expect(warned).toEqual([[expect.stringContaining('pass { curve: "bn254" }')]]);
  await boosts[3].dispose();
});

/** A boost whose workers the test can end, and keep from starting. */
async function fragileBoost(options) {
  const workers = { started: [], canStart: true };
  const createWorker = () => {
    if (!workers.canStart) throw new Error("no more workers");
    workers.started.push(new Worker(join(root, "dist", "worker.js")));
    return workers.started.at(-1);
  };
  const boost = await accelerate(snarkjs, { mode: "sharded", threads: 1, createWorker, ...options });
  onTestFinished(boost.dispose);
  return { boost, workers };
}

test("a worker that fails in mid-proof is replaced, even after the start-up's signal has aborted", async () => {
  const startUp = new AbortController();
  const { boost, workers } = await fragileBoost({ signal: startUp.signal });
  startUp.abort();
  const debug = (message) => message === "Reading B2 Points" && workers.started[0].terminate();
  expect(await verify(await snarkjs.groth16.prove(zkey, witness, { debug }))).toBe(true);
  expect(await served([boost])).toEqual([5]);
  expect([boost.calls, boost.ffts, boost.bypassed, workers.started.length]).toEqual([10, 12, 0, 2]);
});

test("while no engine starts, snarkjs computes, unless a check was asked for", async () => {
  const warned = warnings();
  const { boost, workers } = await fragileBoost();
  workers.canStart = false;
  await workers.started[0].terminate();
  expect(await served([boost])).toEqual([0]);
  expect([boost.bypassed, warned]).toEqual([11, [[expect.stringContaining("no more workers")]]]);
  workers.canStart = true;
  await expect.poll(() => served([boost]), { timeout: 60_000, interval: 500 }).toEqual([5]);

  const strict = await fragileBoost({ validate: "subgroup" });
  strict.workers.canStart = false;
  await strict.workers.started[0].terminate();
  await expect(snarkjs.groth16.prove(zkey, witness)).rejects.toMatchObject({ code: "WORKER_FAILED" });
});

/** What a CommonJS script prints, once it has ended by itself. */
async function printedBy(script) {
  const options = { cwd: root, timeout: 120_000, killSignal: "SIGKILL" };
  return (await promisify(execFile)(process.execPath, ["-e", script], options)).stdout;
}

test.each([
  ["snarkjs-0.6", "snarkjs-0.6"],
  ...(full ? ["0.7.0", "0.7.3", "0.7.4"].map((version) => Array(2).fill(`snarkjs-${version}`)) : []),
  ...(full ? [["snarkjs", "snarkjs-0.7.0"]] : []),
])("given %s, it serves %s, and the documented recipe ends the process", async (given, proving) => {
  const script = `
    require("msm-wasm/snarkjs").accelerate(require("${given}"), { mode: "inline" }).then(async (boost) => {
      const proved = await require("${proving}").groth16.prove(...${JSON.stringify([zkey, witness])});
      console.log(JSON.stringify([proved, boost.calls, boost.ffts]));
      await boost.dispose();
      await globalThis.curve_bn128?.terminate();
    });`;
  const [proved, ...counts] = JSON.parse(await printedBy(script));
  expect([await verify(proved), ...counts]).toEqual([true, 5, 6]);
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
  expect(await printedBy(script)).toBe("true 1\n");
});
