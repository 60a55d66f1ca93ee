import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createEngine } from "msm-wasm/bls12-377";
import { lastRun, occupyMemory } from "msm-wasm/testing";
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

describe.each(MODES)("%s", (mode) => {
  test("200 MSMs and 50 loads leave memory flat, with garbage collections between them", async () => {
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
    for (let i = 0; i < 50; i++) {
      await cycle();
      if (i % 10 === 0) collectGarbage();
    }
    // The heap may still settle by a step. One load that was not freed each cycle would add 19 MiB.
    expect(await engine.memoryUsed()).toBeLessThan(warm + 4 * MIB);
  });

  test("what cannot fit is refused with both figures, and the loaded bases still work", async () => {
    const maxMemory = 24 * MIB;
    const engine = await startEngine({ mode, maxMemory });
    const { bases, points, scalars, expected } = await loadedInstance(engine.g1, 1000);
    const tooMany = new Blob(Array(300).fill(points));
    const options = { format, validate: "none" };
    for (const call of [
      () => engine.g1.loadBases(tooMany, options),
      () => engine.g1.loadBases(tooMany.stream(), options),
      () => engine.msmAll(Array.from({ length: 900 }, () => ({ bases, scalars: scalars.slice() }))),
    ]) {
      const { needed, allowed, message } = await expectRefusal(call(), "OUT_OF_MEMORY", /maxMemory/);
      expect(allowed).toBe(maxMemory);
      expect(needed).toBeGreaterThan(0.9 * maxMemory);
      expect(message).toMatch(new RegExp(`${needed} bytes.* ${allowed} bytes`));
      expect(await bases.msm(scalars)).toEqual(expected);
    }
    expect(engine.info.maxMemory).toBe(maxMemory);
    expect(await engine.memoryUsed()).toBeLessThanOrEqual(maxMemory);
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

  test("too little memory to start is refused", async () => {
    await expectRefusal(createEngine({ mode, threads: 2, maxMemory: MIB }), "OUT_OF_MEMORY", /maxMemory/);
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
});
