import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { circuit } from "../circuits/index.ts";
import { expectRefusal, outcomeOf, watchWorkers } from "../engine/support.ts";
import { build, open, openSource, workerPath } from "./support.ts";

const FOR_EVER = { turns: 2n ** 60n };
const scriptWorker = (source) => () => new Worker(source, { eval: true, execArgv: [] });

/** Resolves, with the call that never ends, once the circuit is running. */
function spin(run, options) {
  return new Promise((resolve) => {
    const call = run(FOR_EVER, { ...options, onLog: () => resolve({ call }) });
  });
}

function spyOn(object, method) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

describe.each(["inline", "auto"])("in %s mode", (mode) => {
  test("log() goes to the call's onLog, else the circuit's, else the console", async () => {
    const workers = watchWorkers();
    const log = spyOn(console, "log").mockImplementation(() => {});
    const { run, built } = await open("chatty", { mode, onLog: undefined });
    const lines = [];
    await run({ a: 5 }, { onLog: (line) => lines.push(line) });
    expect(lines).toEqual(["twice 5 is 10", "", "done"]);
    await run();
    expect(log.mock.calls).toEqual([["twice 4 is 8"], [""], ["done"]]);
    expect(workers.started).toHaveLength(mode === "inline" ? 0 : 1);

    const thrown = new Error("from onLog");
    const onLog = () => {
      throw thrown;
    };
    expect(await outcomeOf(run({}, { onLog }))).toBe(thrown);
    expect(await run()).toEqual(built.witness);
  });

  test("50 calls made at once each get their own witness, and memory stays flat", async () => {
    const { run, runner } = await open("product", { mode });
    await run();
    const memory = runner.memoryUsed();
    const factors = Array.from({ length: 50 }, (_, i) => BigInt(i));
    const witnesses = await Promise.all(factors.map((a) => run({ a })));
    expect(witnesses).toEqual(factors.map((a) => [1n, 11n * a, a, 11n]));
    expect([memory > 0, runner.memoryUsed()]).toEqual([true, memory]);
  });
});

test("the instance's memory is as new after a run, whether that succeeds, fails or grows it", async () => {
  const instantiate = spyOn(WebAssembly, "instantiate");
  for (const [name, changes] of [
    ["chain", {}],
    ["checked", { a: 0x5ec2e7 }],
    ["greedy", { depth: 30 }],
  ]) {
    const { run } = await open(name);
    const [module, imports] = instantiate.mock.lastCall;
    const { memory } = instantiate.mock.settledResults.at(-1).value.exports;
    await outcomeOf(run(changes));
    const fresh = new WebAssembly.Instance(module, imports).exports.memory;
    const growth = (memory.buffer.byteLength - fresh.buffer.byteLength) / 2 ** 16;
    expect(growth > 0).toBe(name === "greedy");
    fresh.grow(growth);
    expect(Buffer.compare(Buffer.from(memory.buffer), Buffer.from(fresh.buffer))).toBe(0);
  }
});

test("a memory that the platform refuses is OUT_OF_MEMORY", async () => {
  spyOn(WebAssembly, "instantiate").mockRejectedValue(new RangeError("Cannot allocate Wasm memory"));
  await expectRefusal(open("product"), "OUT_OF_MEMORY", /Cannot allocate/);
});

describe("the worker", () => {
  test("may be silent for an hour, ends with an abort, and is replaced for the next call", async () => {
    const workers = watchWorkers();
    const { run, built } = await open("greedy", { mode: "auto" });
    const [running, waiting] = [new AbortController(), new AbortController()];
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const { call } = await spin(run, { signal: running.signal });
    vi.advanceTimersByTime(3_600_000);
    vi.useRealTimers();

    const [dropped, next] = [run({}, { signal: waiting.signal }), run()];
    waiting.abort("while waiting");
    expect(await outcomeOf(dropped)).toBe("while waiting");
    expect(workers.alive.size).toBe(1);
    running.abort("while running");
    expect(await outcomeOf(call)).toBe("while running");
    expect(await next).toEqual(built.witness);
    expect(workers.started).toHaveLength(2);
    await expect.poll(() => workers.alive.has(workers.started[0]), { timeout: 60_000 }).toBe(false);
  });

  test("fails only the call in which it dies, and dispose ends a running one", async () => {
    const workers = watchWorkers();
    const { run, runner } = await open("greedy", { mode: "shared" });
    const first = await spin(run);
    workers.started[0].terminate();
    await expectRefusal(first.call, "WORKER_FAILED", /exited/);
    const second = await spin(run);
    await Promise.all([expectRefusal(second.call, "DISPOSED"), runner.dispose()]);
    await expectRefusal(run(), "DISPOSED");
    await workers.allGone();
  });

  test("comes from createWorker, and holds the process only while it works", async () => {
    let isHeld = true;
    const createWorker = () => {
      const worker = new Worker(workerPath, { execArgv: [] });
      const hold = (method, held) => () => {
        isHeld = held;
        Worker.prototype[method].call(worker);
      };
      return Object.assign(worker, { ref: hold("ref", true), unref: hold("unref", false) });
    };
    const { run } = await open("checked", { mode: "sharded", createWorker });
    const seen = [isHeld];
    await run({}, { onLog: () => seen.push(isHeld) });
    expect([...seen, isHeld]).toEqual([false, true, true, false]);
  });

  test.each([
    ["missing", { workerUrl: `${workerPath}.none` }, /worker\.js\.none/],
    [
      "of another release",
      { createWorker: scriptWorker(readFileSync(workerPath, "utf8").replace(build, "0.0.0")) },
      /another release/,
    ],
    ["silent", { createWorker: scriptWorker("setInterval(() => {}, 1000)"), timeoutMs: 200 }, /no answer/],
  ])("whose script is %s makes auto inline, and a named mode fail", async (_, options, pattern) => {
    const workers = watchWorkers();
    await expectRefusal(open("product", { mode: "sharded", ...options }), "LOAD_FAILED", pattern);
    const { run, built } = await open("product", { mode: "auto", ...options });
    expect(await run()).toEqual(built.witness);
    await workers.allGone();
  });

  test("does not outlive a start that fails or is aborted", async () => {
    const workers = watchWorkers();
    await expectRefusal(openSource(circuit("product").zkey, { mode: "auto" }), "BAD_FILE");
    const signal = AbortSignal.timeout(100);
    expect(await outcomeOf(openSource(new ReadableStream(), { mode: "auto", signal }))).toBe(signal.reason);
    expect(workers.started).toHaveLength(2);
    await workers.allGone();
  });
});
