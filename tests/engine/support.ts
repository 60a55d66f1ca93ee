import { setTimeout as sleep } from "node:timers/promises";
import { MsmError } from "msm-wasm";
import { createEngine } from "msm-wasm/bls12-377";
import { generateInstance } from "msm-wasm/testing";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";

export const MODES = ["shared", "sharded", "inline"];
export const MIB = 2 ** 20;
export const format = "arkworks";
export const POINT_BYTES = 96;

/** A busy machine must not turn a slow start into a fallback. */
export const PATIENT = { timeoutMs: 240_000 };

/** An engine for the current test. */
export async function startEngine(options) {
  const engine = await createEngine({ threads: 2, ...PATIENT, ...options });
  onTestFinished(() => engine.dispose());
  return engine;
}

/** Declares `suite` once for each mode. Its argument gets `engine` and `g1` before the tests run. */
export function inEveryMode(suite, modes = MODES) {
  describe.each(modes)("%s", (mode) => {
    const subject = { mode };
    beforeAll(async () => {
      subject.engine = await createEngine({ mode, threads: 3, ...PATIENT });
      subject.g1 = subject.engine.g1;
      expect(subject.engine.info).toMatchObject({ mode, threads: mode === "inline" ? 1 : 3 });
    });
    afterAll(() => subject.engine?.dispose());
    suite(subject);
  });
}

const instances = new Map();

/** `n` BLS12-377 points, scalars, and their sum as the discrete logarithms predict it. */
export async function instanceOf(g1, n) {
  if (!instances.has(n)) instances.set(n, await generateInstance(g1, { n, format }));
  return instances.get(n);
}

/** An instance with its points loaded, for the current test. */
export async function loadedInstance(g1, n) {
  const instance = await instanceOf(g1, n);
  const bases = await g1.loadBases(instance.points, { format, validate: "none" });
  onTestFinished(() => bases.dispose());
  return { ...instance, bases };
}

export async function expectRightSum(g1, n = 300) {
  const { points, scalars, expected } = await instanceOf(g1, n);
  expect(await g1.msm(points, scalars, { format, validate: "curve" })).toEqual(expected);
}

export const outcomeOf = (call) =>
  call.then(
    () => "The call succeeded.",
    (error) => error,
  );

/** Checks that a call rejects with that `MsmError`, and returns the error. */
export async function expectRefusal(call, code, pattern = /./) {
  const error = await outcomeOf(call);
  expect(error).toBeInstanceOf(MsmError);
  expect({ code: error.code, message: error.message }).toEqual({
    code,
    message: expect.stringMatching(pattern),
  });
  return error;
}

/** A stream of unknown length in chunks of the given sizes, in turn. With `stall`, it never ends. */
export function streamOf(bytes, { sizes = [4099], stall = false } = {}) {
  const state = { sent: 0, chunks: 0, isCancelled: false };
  const source = {
    pull(controller) {
      if (state.sent >= bytes.length) return stall ? new Promise(() => {}) : controller.close();
      const chunk = bytes.slice(state.sent, state.sent + sizes[state.chunks++ % sizes.length]);
      state.sent += chunk.length;
      controller.enqueue(chunk);
    },
    cancel() {
      state.isCancelled = true;
    },
  };
  return Object.assign(new ReadableStream(source, { highWaterMark: 0 }), { state });
}

export const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());

/** Follows the workers that the current test starts. */
export function watchWorkers() {
  const watch = { started: [], alive: new Set() };
  const onWorker = (worker) => {
    watch.started.push(worker);
    if (worker.threadId >= 0) watch.alive.add(worker);
    worker.on("exit", () => watch.alive.delete(worker));
  };
  process.on("worker", onWorker);
  onTestFinished(() => void process.off("worker", onWorker));
  watch.allGone = async () => {
    await sleep(0);
    await expect.poll(() => watch.alive.size, { timeout: 60_000 }).toBe(0);
  };
  return watch;
}

/** Puts `intercept(descriptor)` before each `new WebAssembly.Memory` on this thread, and collects the memories. */
export function interceptMemories(intercept = () => {}) {
  const { Memory } = WebAssembly;
  const memories = [];
  WebAssembly.Memory = new Proxy(Memory, {
    construct(_, [descriptor]) {
      intercept(descriptor);
      memories.push(new Memory(descriptor));
      return memories.at(-1);
    },
  });
  onTestFinished(() => {
    WebAssembly.Memory = Memory;
  });
  return memories;
}
