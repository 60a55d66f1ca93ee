import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { detectFeatures, MsmError } from "msm-wasm";
import { createEngine } from "msm-wasm/bls12-377";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../../tooling/server.ts";
import { expectRefusal, expectRightSum, outcomeOf, PATIENT, startEngine, watchWorkers } from "./support.ts";

const require = createRequire(import.meta.url);
const wasmPath = (file) => require.resolve(`msm-wasm/wasm/${file}`);
const wasmBytes = (file) => readFileSync(wasmPath(file));
const workerPath = require.resolve("msm-wasm/worker.js");
const scriptWorker = (source) => () => new Worker(source, { eval: true, execArgv: [] });

let server;
beforeAll(async () => {
  const routes = { "/page.html": "<!doctype html>Not found", "/silent.wasm": () => {} };
  server = await serve({
    routes,
    folders: { "/wasm/": wasmPath("bls12-377.fma.shared.wasm").replace(/[^/\\]*$/, "") },
  });
});
afterAll(() => server.close());

test("Node 24 gets the best mode and backend, and has nothing to note", async () => {
  expect(await detectFeatures()).toMatchObject({ simd: true, fma: true, sharedMemory: true, workers: true });
  const { info } = await startEngine();
  expect(info).toMatchObject({ curve: "bls12-377", mode: "shared", backend: "fma", threads: 2, notes: [] });
});

test("the portable backend is sharded, and refuses to be shared", async () => {
  const { info } = await startEngine({ backend: "portable" });
  expect(info).toMatchObject({
    mode: "sharded",
    backend: "portable",
    notes: [expect.stringMatching(/no shared build/)],
  });
  await expectRefusal(
    createEngine({ backend: "portable", mode: "shared" }),
    "UNSUPPORTED",
    /no shared build/,
  );
});

test("without SIMD, auto is portable and a named backend is refused", async () => {
  const validate = vi.spyOn(WebAssembly, "validate").mockReturnValue(false);
  onTestFinished(() => validate.mockRestore());
  await expectRefusal(createEngine({ backend: "simd" }), "UNSUPPORTED", /SIMD/);
  const { info, g1 } = await startEngine({ mode: "inline" });
  expect(info.backend).toBe("portable");
  await expectRightSum(g1);
});

test("a backend that fails its known-answer test is passed over, or refused", async () => {
  const { Instance } = WebAssembly;
  const faulty = new WebAssembly.Module(wasmBytes("bls12-377.fma.unshared.wasm"));
  const spy = vi.spyOn(WebAssembly, "Instance").mockImplementation(
    class {
      exports;
      constructor(module, imports) {
        this.exports = {
          ...new Instance(module, imports).exports,
          ...(module === faulty && { selfTest: () => 0 }),
        };
      }
    },
  );
  onTestFinished(() => spy.mockRestore());
  const options = { mode: "inline", locateWasm: (file) => (file.includes("fma") ? faulty : undefined) };
  const { info } = await startEngine(options);
  expect(info).toMatchObject({ backend: "simd", notes: [expect.stringMatching(/"fma".*known-answer/)] });
  await expectRefusal(createEngine({ ...options, backend: "fma" }), "UNSUPPORTED", /known-answer/);
});

describe("locateWasm", () => {
  test.each(
    Object.entries({
      "a path": wasmPath,
      "a file URL": (file) => pathToFileURL(wasmPath(file)),
      "an address as text": (file) => `${server.origin}/wasm/${file}`,
      bytes: wasmBytes,
      "an ArrayBuffer": (file) => new Uint8Array(wasmBytes(file)).buffer,
      "a promise of a Response": (file) => fetch(`${server.origin}/wasm/${file}`),
      "a Response of the wrong type": (file) => new Response(wasmBytes(file)),
      "a module": (file) => new WebAssembly.Module(wasmBytes(file)),
    }),
  )("may return %s, and is asked for one file", async (_, locate) => {
    const locateWasm = vi.fn(locate);
    await expectRightSum((await startEngine({ mode: "inline", locateWasm })).g1, 8);
    expect(locateWasm.mock.calls).toEqual([["bls12-377.fma.unshared.wasm"]]);
  });

  test.each([
    ["a 404", () => `${server.origin}/none.wasm`, /none\.wasm.*404/],
    ["an HTML page", () => `${server.origin}/page.html`, /page\.html.*HTML/],
    ["a truncated file", (file) => wasmBytes(file).subarray(0, 5000), /bls12-377\.fma\.shared\.wasm/],
    ["another curve's file", (file) => wasmPath(file.replace("bls12-377", "bn254")), /holds bn254/],
    ["something else", () => 7, /no URL, bytes/],
    ["an exception", () => Promise.reject(new Error("Offline")), /Offline/],
  ])("%s is named, and leaves no worker", async (_, locateWasm, pattern) => {
    const workers = watchWorkers();
    await expectRefusal(createEngine({ locateWasm, threads: 1, ...PATIENT }), "LOAD_FAILED", pattern);
    await workers.allGone();
  });

  test("one file for every name is used only as what it is", async () => {
    const { info, g1 } = await startEngine({ locateWasm: () => wasmPath("bls12-377.simd.unshared.wasm") });
    expect(info).toMatchObject({ mode: "sharded", backend: "simd" });
    expect(info.notes).toHaveLength(3);
    await expectRightSum(g1);
  });

  test("a server that never answers runs into the timeout", async () => {
    const options = { mode: "inline", timeoutMs: 300, locateWasm: () => `${server.origin}/silent.wasm` };
    await expectRefusal(createEngine(options), "LOAD_FAILED", /silent\.wasm.*timeoutMs/);
  });
});

describe("workers", () => {
  test("come from workerUrl or createWorker", async () => {
    const createWorker = vi.fn(() => new Worker(workerPath, { execArgv: [] }));
    for (const options of [{ workerUrl: workerPath }, { createWorker }]) {
      await expectRightSum((await startEngine({ mode: "shared", ...options })).g1, 8);
    }
    expect(createWorker).toHaveBeenCalledTimes(2);
  });

  const stale = readFileSync(workerPath, "utf8").replace(
    /"\d+\.\d+\.\d+[^"]*\+[0-9a-f]{8}"/,
    '"0.0.0+00000000"',
  );

  test.each([
    ["missing", { workerUrl: new URL("none.js", pathToFileURL(workerPath)) }, /none\.js/],
    ["HTML", { createWorker: scriptWorker("<!doctype html>") }, /Unexpected token/],
    ["of another release", { createWorker: scriptWorker(stale) }, /another release/],
    ["empty", { createWorker: scriptWorker("") }, /exited/],
    ["not a worker", { createWorker: () => ({}) }, /createWorker/],
    ["silent", { createWorker: scriptWorker("setInterval(() => {}, 1000)"), timeoutMs: 4000 }, /no answer/],
  ])("a script that is %s makes auto inline, and a named mode fail", async (_, options, pattern) => {
    const workers = watchWorkers();
    const named = expectRefusal(
      createEngine({ mode: "sharded", threads: 1, ...PATIENT, ...options }),
      "LOAD_FAILED",
      pattern,
    );
    const { info, g1 } = await startEngine(options);
    expect(info).toMatchObject({ mode: "inline", threads: 1, notes: [expect.stringMatching(pattern)] });
    await expectRightSum(g1, 8);
    await named;
    await workers.allGone();
  });

  test("an abort at any moment of the start-up leaves none", async () => {
    const workers = watchWorkers();
    expect(await outcomeOf(createEngine({ signal: AbortSignal.abort("early") }))).toBe("early");
    for (let delay = 1; ; delay *= 2) {
      const signal = AbortSignal.timeout(delay);
      const outcome = await createEngine({ signal, threads: 2, ...PATIENT }).catch((error) => error);
      if (outcome === signal.reason) continue;
      await outcome.dispose();
      break;
    }
    expect(workers.started.length).toBeGreaterThan(2);
    await workers.allGone();
  });
});

test("an error is an MsmError of every copy of the package", async () => {
  const copy = require("msm-wasm");
  expect(copy.MsmError).not.toBe(MsmError);
  const error = await outcomeOf(require("msm-wasm/pallas").createEngine({ threads: 0 }));
  expect([error instanceof MsmError, error instanceof copy.MsmError, error instanceof Error]).toEqual([
    true,
    true,
    true,
  ]);
  expect([new Error("other"), null, "text"].some((value) => value instanceof MsmError)).toBe(false);
});
