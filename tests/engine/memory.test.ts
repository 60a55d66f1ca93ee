import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createEngine } from "msm-wasm/bls12-377";
import { generateInstance, lastRun, occupyMemory } from "msm-wasm/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { splitRecords } from "../msm/oracle/encode.ts";
import { full } from "../support/environment.ts";
import {
  expectRefusal,
  expectRightSum,
  format,
  instanceOf,
  interceptMemories,
  loadedInstance,
  MIB,
  MODES,
  outcomeOf,
  PATIENT,
  startEngine,
  streamOf,
} from "./support.ts";

const GIB = 1024 * MIB;

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

describe.each(full ? MODES : ["shared", "sharded"])("%s", (mode) => {
  test("MSMs and loads leave memory flat, with garbage collections between them", async () => {
    const engine = await startEngine({ mode });
    const { bases, points, scalars, expected } = await loadedInstance(engine.g1, 256);
    const many = Array(16).fill(points);
    const cycle = async () => {
      for (let i = 0; i < 4; i++) expect(await bases.msm(scalars)).toEqual(expected);
      await (await engine.g1.loadBases(many, { format, validate: "none" })).dispose();
      await expectRefusal(
        engine.g1.loadBases([...many, points.subarray(1)], { format, validate: "none" }),
        "BAD_LENGTH",
      );
    };
    for (let i = 0; i < 3; i++) await cycle();
    const warm = await engine.memoryUsed();
    for (let i = 0; i < (full ? 50 : 20); i++) {
      await cycle();
      if (i % 10 === 0) collectGarbage();
    }
    // The heap may still settle by a step. One load that was not freed each cycle would add 10 MiB.
    expect(await engine.memoryUsed()).toBeLessThan(warm + 4 * MIB);
  });

  /** Points at infinity, which cost memory and no time. */
  const infinities = (count) => new Uint8Array(128 * count);
  const evm = { format: "evm", validate: "none" };

  /** Each prepares an engine, and gives a call that does not fit. */
  const tooLarge = {
    "a file of points": (engine) => () => engine.g1.loadBases(new Blob([infinities(70_000)]), evm),
    "a stream of unknown length": (engine) => () =>
      engine.g1.loadBases(new Blob([infinities(120_000)]).stream(), evm),
    "points and their MSM": (engine) => () =>
      engine.g1.msm(infinities(70_000), new Uint8Array(32 * 70_000), evm),
    "a table": async (engine) => {
      const bases = await engine.g1.loadBases(infinities(1000), evm);
      return () => bases.precompute({ maxBytes: GIB, tuning: { method: "bgmw", window: 4 } });
    },
    "an MSM in a fragmented heap": async (engine, history) => {
      const bases = await engine.g1.loadBases(infinities(70_000), evm);
      const small = [];
      while (small.length !== history.sets) {
        const some = await engine.g1.loadBases(infinities(4096), evm).catch(() => undefined);
        if (some) small.push(some);
        else history.sets = small.length;
      }
      for (const [i, some] of small.entries()) if (i % 2 === 0) await some.dispose();
      return () => bases.msm(new Uint8Array(32 * 70_000));
    },
  };

  test.each(Object.keys(tooLarge))("%s is refused with a figure that is enough", async (name) => {
    const maxMemory = (name.includes("fragmented") ? 24 : 8) * MIB;
    const engine = await startEngine({ mode, maxMemory });
    const { bases, scalars, expected } = await loadedInstance(engine.g1, 50);
    const history = {};
    const call = await tooLarge[name](engine, history);
    const { needed, allowed, message } = await expectRefusal(call(), "OUT_OF_MEMORY", /maxMemory/);
    expect(allowed).toBe(maxMemory);
    expect(needed).toBeGreaterThan(allowed);
    expect(needed).toBeLessThan(4 * allowed);
    expect(message).toMatch(new RegExp(`${needed} bytes.* ${allowed} bytes`));
    expect(await bases.msm(scalars)).toEqual(expected);
    expect(await engine.memoryUsed()).toBeLessThanOrEqual(maxMemory);

    const granted = await startEngine({ mode, maxMemory: needed });
    await (await tooLarge[name](granted, history))();
  });

  test("any number of MSMs run in the memory that is left", async () => {
    const engine = await startEngine({ mode, maxMemory: 16 * MIB });
    const { bases, scalars, expected } = await loadedInstance(engine.g1, 2);
    const held = [];
    for (
      let more = bases;
      more;
      more = await engine.g1.loadBases(infinities(8192), evm).catch(() => undefined)
    )
      held.push(more);
    await held.pop().dispose();
    const jobs = Array.from({ length: full ? 4000 : 600 }, () => ({ bases, scalars: scalars.slice() }));
    expect(await engine.msmAll(jobs)).toEqual(jobs.map(() => expected));
  });

  test("the least memory that is accepted is enough to check and sum points", async () => {
    const options = { mode, threads: mode === "inline" ? 1 : 3, ...PATIENT };
    const { needed } = await expectRefusal(
      createEngine({ ...options, maxMemory: MIB }),
      "OUT_OF_MEMORY",
      /maxMemory/,
    );
    await expectRefusal(createEngine({ ...options, maxMemory: needed - 1 }), "OUT_OF_MEMORY");
    const engine = await startEngine({ ...options, maxMemory: needed });
    expect(engine.info.mode).toBe(mode);
    for (const group of [engine.g1, engine.g2]) {
      const { points, scalars, expected } = await generateInstance(group, { n: 128, format });
      expect(await group.msm(points, scalars, { format })).toEqual(expected);
    }
  });

  test("a count that cannot fit is refused before the points are read", async () => {
    const engine = await startEngine({ mode, maxMemory: 24 * MIB });
    const head = new Uint8Array(8192);
    new DataView(head.buffer).setUint32(0, 2 ** 24, true);
    const loading = engine.g1.loadBases(streamOf(head, { stall: true }), { format, countPrefix: true });
    await expectRefusal(loading, "OUT_OF_MEMORY");
  });

  test("addresses past 2 GiB work", async () => {
    const engine = await startEngine({ mode, maxMemory: 8 * GIB });
    await occupyMemory(engine, 2.1 * GIB);
    expect(await engine.memoryUsed()).toBeGreaterThan(2.1 * GIB);
    const { points, scalars, expected } = await instanceOf(engine.g1, 4096);
    const bases = await engine.g1.loadBases(points, { format });
    const reloaded = await engine.g1.loadTable(bases.exportTable(), { scalarFormat: "le" });
    expect([await bases.msm(scalars), await reloaded.msm(scalars)]).toEqual([expected, expected]);
  });
});

describe("a platform that refuses large memories", () => {
  const refuseAbove = (bytes, applies = () => true) =>
    interceptMemories((descriptor) => {
      if (applies(descriptor) && descriptor.maximum * 65536 > bytes) throw new RangeError("Out of memory");
    });

  test.each([
    ["shared", GIB],
    ["shared", 512 * MIB],
    ["shared", 256 * MIB],
    ["inline", 64 * MIB],
  ])("%s steps down to %d bytes and says so", async (mode, limit) => {
    refuseAbove(limit);
    const { info, g1 } = await startEngine({ mode });
    expect(info).toMatchObject({
      mode,
      maxMemory: limit,
      notes: [expect.stringContaining(`${limit} bytes`)],
    });
    await expectRightSum(g1);
  });

  test("without any shared memory, auto is sharded and shared is refused", async () => {
    refuseAbove(0, ({ shared }) => shared);
    const { info, g1 } = await startEngine();
    expect(info).toMatchObject({
      mode: "sharded",
      notes: [expect.stringMatching(/refused shared wasm memory/)],
    });
    await expectRightSum(g1);
    await expectRefusal(createEngine({ mode: "shared", ...PATIENT }), "UNSUPPORTED", /refused shared/);
  });
});

test("importing makes no memory", async () => {
  const memories = interceptMemories();
  await import("msm-wasm/bn254");
  expect(memories).toEqual([]);
});

test("cold starts on 8 threads never grow memory inside a parallel section", async () => {
  for (let start = 0; start < (full ? 200 : 5); start++) {
    await using engine = await createEngine({ mode: "shared", threads: 8, ...PATIENT });
    const cold = await engine.memoryUsed();
    const { points, scalars, expected } = await instanceOf(engine.g1, 2048);
    const bases = await engine.g1.loadBases(points, { format, validate: "curve" });
    expect(await bases.msm(scalars, { tuning: { window: 12 } })).toEqual(expected);
    expect(await lastRun(engine)).toMatchObject([{ grewInParallel: false }]);
    expect(await engine.memoryUsed()).toBeGreaterThan(cold);
  }
});

describe.each(["shared", "inline"])("scalars are wiped in %s mode", (mode) => {
  test.each(["succeeds", "fails", "is aborted while running", "is aborted while queued"])(
    "when a call %s",
    async (how) => {
      const memories = interceptMemories();
      const engine = await startEngine({ mode });
      const { bases, scalars: generated } = await loadedInstance(engine.g1, 4096);
      // No other test, and no expected sum, has shown these to the engine.
      const scalars = generated.map((byte, i) => (i % 32 === 31 ? 0 : byte ^ 0x5a));
      if (how === "fails") scalars.fill(0xff, scalars.length - 32);
      const samples = splitRecords(scalars, 32).filter((_, i) => i % 256 === 100);
      const holdsScalars = (buffer) => samples.some((sample) => Buffer.from(buffer).includes(sample));

      const copying = vi.spyOn(Object.getPrototypeOf(Uint8Array.prototype), "set");
      onTestFinished(() => copying.mockRestore());
      const controller = new AbortController();
      let wasInWasm = false;
      const onProgress = (fraction) => {
        wasInWasm ||= holdsScalars(memories[0].buffer);
        if (fraction > 0 && how === "is aborted while running") controller.abort();
      };
      const call = outcomeOf(
        bases.msm(scalars, { signal: controller.signal, onProgress, tuning: { window: 2 } }),
      );
      const [copy] = copying.mock.contexts;
      expect(holdsScalars(copy.buffer)).toBe(true);
      if (how === "is aborted while queued") controller.abort();
      await call;
      await engine.memoryUsed();

      if (how === "succeeds") expect(wasInWasm).toBe(true);
      expect(copy.length > 0 && holdsScalars(copy.buffer)).toBe(false);
      expect(holdsScalars(memories[0].buffer)).toBe(false);
    },
  );

  // A prover's unblinded sums reveal its witness.
  test("and so is their sum", async () => {
    const memories = interceptMemories();
    const engine = await startEngine({ mode });
    const { bases, scalars } = await loadedInstance(engine.g1, 300);
    const sum = await bases.msm(scalars.map((byte, i) => (i % 32 === 31 ? 0 : byte ^ 0x33)));
    await engine.memoryUsed();
    expect(Buffer.from(memories[0].buffer).includes(sum.subarray(0, 32))).toBe(false);
  });
});
