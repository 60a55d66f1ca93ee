// The timers are fake, so that a busy machine cannot run a limit out, and a jump of the clock costs no time.
import { createEngine } from "msm-wasm/bls12-377";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { expectRefusal, expectRightSum, startEngine } from "../engine/support.ts";

const HOUR = 3_600_000;
let now;
let timers;

beforeEach(() => {
  now = 0;
  timers = new Set();
  vi.spyOn(performance, "now").mockImplementation(() => now);
  vi.stubGlobal("clearTimeout", (timer) => timers.delete(timer));
  vi.stubGlobal("setTimeout", (callback, delay) => {
    const timer = { callback, due: now + delay };
    timers.add(timer);
    return timer;
  });
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
  });
});

/** As when the caller computes or the tab sleeps: the clock goes on, and then the timers that are due fire. */
async function block(milliseconds) {
  await new Promise(setImmediate);
  now += milliseconds;
  for (const timer of [...timers].filter(({ due }) => due <= now)) {
    timers.delete(timer);
    timer.callback();
  }
}

function gate() {
  const { promise, resolve } = Promise.withResolvers();
  return { locateWasm: () => promise, open: () => resolve(undefined) };
}

test.each([
  ["auto", "shared"],
  ["inline", "inline"],
])("in %s mode, hours in which the caller is busy or suspended do not count", async (mode, expected) => {
  const { locateWasm, open } = gate();
  const starting = startEngine({ mode, locateWasm, timeoutMs: 30_000 });
  for (let hours = 0; hours < 5; hours++) await block(HOUR);
  open();
  const { info, g1 } = await starting;
  expect(info).toMatchObject({ mode: expected, backend: "fma", notes: [] });
  await expectRightSum(g1, 8);
});

test("nor do they cost the fallbacks their time", async () => {
  const locateWasm = async (file) => {
    await block(HOUR);
    return file.includes("fma") ? new Uint8Array() : undefined;
  };
  const { info } = await startEngine({ mode: "inline", locateWasm, timeoutMs: 30_000 });
  expect(info.backend).toBe("simd");
});

test("time in which the caller is free does count, also where timers fire once a second", async () => {
  const refusal = expectRefusal(
    createEngine({ mode: "inline", locateWasm: gate().locateWasm }),
    "LOAD_FAILED",
    /30000 ms/,
  );
  do await block(1000);
  while (timers.size > 0);
  await refusal;
  expect(now).toBe(32_000);
});
