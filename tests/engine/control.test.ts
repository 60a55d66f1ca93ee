// Queueing, aborting, progress and disposal.
import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import {
  bytesOf,
  expectRefusal,
  expectRightSum,
  format,
  inEveryMode,
  instanceOf,
  loadedInstance,
  MIB,
  outcomeOf,
  startEngine,
  streamOf,
} from "./support.ts";

const reason = new Error("The user went away.");
/** Takes many slices on any machine, and far longer than all of these tests if it is not cut short. */
const SLOW = { tuning: { window: 2 } };
const N = 8192;

/** Options that abort a call once it has made some progress. */
function abortMidway(options) {
  const controller = new AbortController();
  const onProgress = (fraction) => fraction > 0 && controller.abort(reason);
  return { ...options, signal: controller.signal, onProgress };
}

inEveryMode((subject) => {
  async function longCalls() {
    const { g1, engine } = subject;
    const { bases, points, scalars } = await loadedInstance(g1, 1500);
    const table = await bytesOf(bases.exportTable());
    return [
      (options) => bases.msm(scalars, options),
      (options) => engine.msmAll([{ bases, scalars }], options),
      (options) => g1.msm(points, scalars, { format, ...options }),
      (options) => g1.loadBases(points, { format, ...options }),
      (options) => g1.convert(points, { format, output: "bigint", ...options }),
      (options) => g1.loadTable(table, options),
      (options) => bases.precompute({ maxBytes: MIB / 2, ...options }),
      (options) => bytesOf(bases.exportTable(options)),
    ];
  }

  test("every long call reports progress that rises to 1", async () => {
    for (const call of await longCalls()) {
      const seen = [];
      await call({ onProgress: (fraction) => seen.push(fraction) });
      expect(seen).toEqual(seen.toSorted((a, b) => a - b));
      expect(seen[0]).toBeGreaterThanOrEqual(0);
      expect(seen.indexOf(1)).toBe(seen.length - 1);
      expect(seen.length).toBeGreaterThan(1);
    }
  });

  test("every long call can be aborted before it starts, and midway", async () => {
    for (const call of await longCalls()) {
      expect(await outcomeOf(call({ signal: AbortSignal.abort(reason) }))).toBe(reason);
      expect(await outcomeOf(call(abortMidway()))).toBe(reason);
    }
    await expectRightSum(subject.g1);
  });

  test("an aborted job stops in the workers too, and the bases still give the right sum", async () => {
    const { bases, scalars, expected } = await loadedInstance(subject.g1, N);
    // Hours of work, were it to go on.
    const jobs = Array(2000).fill({ bases, scalars });
    expect(await outcomeOf(subject.engine.msmAll(jobs, abortMidway(SLOW)))).toBe(reason);
    expect(await bases.msm(scalars)).toEqual(expected);
  });

  test("a queued call is aborted while the one before it runs on", async () => {
    const { bases, scalars, expected } = await loadedInstance(subject.g1, 1500);
    const controller = new AbortController();
    const running = bases.msm(scalars, SLOW);
    const queued = outcomeOf(bases.msm(scalars, { signal: controller.signal }));
    const last = bases.msm(scalars);
    controller.abort(reason);
    expect(await Promise.race([running, queued])).toBe(reason);
    expect([await running, await last]).toEqual([expected, expected]);
  });

  test("concurrent calls end in the order they were made, each with its own answer", async () => {
    const instances = [];
    for (const n of [1500, 1, 300, 2, 129]) instances.push(await instanceOf(subject.g1, n));
    const { signal } = new AbortController();
    const ended = [];
    const calls = [...instances, ...instances, ...instances].map(async ({ points, scalars, expected }, i) => {
      expect(await subject.g1.msm(points, scalars, { format, validate: "none", signal })).toEqual(expected);
      ended.push(i);
    });
    expect(getEventListeners(signal, "abort")).toHaveLength(1);
    await Promise.all(calls);
    expect(ended).toEqual([...calls.keys()]);
  });

  test("a stalled source does not hold up other calls, and an abort cancels it", async () => {
    const { points } = await instanceOf(subject.g1, 300);
    const controller = new AbortController();
    const { signal } = controller;
    const streams = [streamOf(points, { stall: true }), streamOf(new Uint8Array(), { stall: true })];
    const stalled = [
      subject.g1.loadBases(streams[0], { format, signal }),
      subject.g1.loadTable(streams[1], { signal }),
    ];
    const outcomes = Promise.all(stalled.map(outcomeOf));
    await expectRightSum(subject.g1);
    controller.abort(reason);
    expect(await outcomes).toEqual([reason, reason]);
    expect(streams.map(({ state }) => state.isCancelled)).toEqual([true, true]);
  });

  test("an endless stream of nothing cannot starve the abort", async () => {
    const endless = streamOf(new Uint8Array(1), { sizes: [0] });
    const signal = AbortSignal.timeout(100);
    expect(await outcomeOf(subject.g1.loadBases(endless, { format, signal }))).toBe(signal.reason);
  });

  test("what onProgress throws rejects the call", async () => {
    const { bases, scalars, expected } = await loadedInstance(subject.g1, 1500);
    for (const throwsAt of [(at) => at === 0, (at) => at > 0, (at) => at === 1]) {
      const onProgress = (fraction) => {
        if (throwsAt(fraction)) throw reason;
      };
      expect(await outcomeOf(bases.msm(scalars, { onProgress }))).toBe(reason);
    }
    expect(await bases.msm(scalars)).toEqual(expected);
  });

  test("the event loop keeps turning during a job", async () => {
    const { bases, scalars } = await loadedInstance(subject.g1, N);
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    await bases.msm(scalars, SLOW).finally(() => clearInterval(timer));
    expect(ticks).toBeGreaterThan(5);
  });

  test("disposed bases finish the calls made before, and refuse later ones", async () => {
    const { bases, scalars, expected } = await loadedInstance(subject.g1, 300);
    const reader = bases.exportTable().getReader();
    await reader.read();
    const earlier = [bases.msm(scalars), bases.msm(scalars)];
    await Promise.all([bases.dispose(), bases.dispose()]);
    expect(await Promise.all(earlier)).toEqual([expected, expected]);
    const later = [
      bases.msm(scalars),
      bases.plan(),
      bases.precompute({ maxBytes: MIB }),
      subject.engine.msmAll([{ bases, scalars }]),
      reader.read(),
    ];
    await Promise.all(later.map((call) => expectRefusal(call, "DISPOSED", /bases/)));
  });

  test("disposing of the engine rejects running, queued, streaming and later calls", async () => {
    const engine = await startEngine({ mode: subject.mode });
    const { bases, points, scalars } = await loadedInstance(engine.g1, N);
    const stream = streamOf(points, { stall: true });
    const isRunning = Promise.withResolvers();
    const pending = [
      engine.g1.loadBases(stream, { format }),
      engine.msmAll(Array(2000).fill({ bases, scalars }), {
        ...SLOW,
        onProgress: (at) => at > 0 && isRunning.resolve(),
      }),
      bases.msm(scalars),
    ].map((call) => expectRefusal(call, "DISPOSED", /engine/));
    await isRunning.promise;
    await Promise.all([engine.dispose(), engine[Symbol.asyncDispose](), ...pending]);
    expect(stream.state.isCancelled).toBe(true);
    const later = [engine.memoryUsed(), bases.msm(scalars), engine.g1.loadBases(points, { format })];
    await Promise.all(later.map((call) => expectRefusal(call, "DISPOSED", /engine/)));
  });

  test("two engines live side by side", async () => {
    const other = await startEngine({ mode: subject.mode });
    const { bases, scalars } = await loadedInstance(subject.g1, 300);
    await Promise.all([expectRightSum(subject.g1, 1500), expectRightSum(other.g1, 129)]);
    await expectRefusal(other.msmAll([{ bases, scalars }]), "BAD_OPTION", /this engine/);
    await other.dispose();
    await expectRightSum(subject.g1);
  });
});
