// The paths of "sharded" mode, each forced and seen to have run. Bases have known logarithms, which give the sums.
import { createEngine } from "msm-wasm/bn254";
import {
  assumeSpeeds,
  copiedBytes,
  expectedSum,
  generateInstance,
  generateScalars,
  lastRun,
  lastTasks,
} from "msm-wasm/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { expectRefusal, MIB, PATIENT } from "./support.ts";

const format = "snarkjs";
const n = 6000;

async function start({ group = "g1", ...options } = {}) {
  const engine = await createEngine({ mode: "sharded", threads: 3, ...PATIENT, ...options });
  onTestFinished(() => engine.dispose());
  const { points, scalars, expected } = await generateInstance(engine[group], { n, format });
  const bases = await engine[group].loadBases(points, { format, validate: "none" });
  const sumOf = (scalars, offset) => expectedSum(engine[group], { scalars, offset, output: format });
  return { engine, bases, points, scalars, expected, sumOf };
}

/** Tasks that were free to go to any shard. */
const freeTasks = (engine) => lastTasks(engine).filter(({ shards }) => !shards);
const hasCopies = (engine) => copiedBytes(engine).map((bytes) => bytes > 0);

describe("with copies", () => {
  test.each(["g1", "g2"])("the windows of an MSM in %s are tasks for any shard", async (group) => {
    const { engine, bases, scalars, expected } = await start({ group });
    expect(await bases.msm(scalars)).toEqual(expected);
    expect(hasCopies(engine)).toEqual([true, true, true]);
    expect(freeTasks(engine).length).toBeGreaterThan(6);
    await bases.dispose();
    expect(copiedBytes(engine)).toEqual([0, 0, 0]);
  });

  test("any scalars, offset, table and forced path give the right sum", async () => {
    const { engine, bases, scalars, sumOf } = await start();
    const some = scalars.subarray(0, 32 * 4500);
    for (const distribution of ["witness", "bits", "small", "negative", "equal"]) {
      const others = await generateScalars(engine.g1, { n: 4200, distribution });
      expect(await bases.msm(others, { offset: 1025 }), distribution).toEqual(await sumOf(others, 1025));
    }
    expect(await bases.msm(new Uint8Array(32 * n))).toEqual(new Uint8Array(64));
    const table = await bases.precompute({ maxBytes: 2 * MIB, tuning: { method: "bgmw" } });
    for (const [subject, tuning] of [
      [bases, { glv: false, window: 9 }],
      [bases, { glv: true, accumulator: "xyzz" }],
      [table, { method: "bgmw" }],
      [table, { glv: true }],
    ]) {
      const sum = await subject.msm(some, { offset: 77, tuning });
      expect(freeTasks(engine).length).toBeGreaterThan(3);
      const plans = (await lastRun(engine)).flatMap((run) => run.plans);
      expect(plans[0]).toMatchObject(tuning);
      expect(sum).toEqual(await sumOf(some, 77));
    }
  });

  test("bases at infinity stay there", async () => {
    const { engine, points, scalars, sumOf } = await start();
    const [holed, zeroed] = [points.slice(), scalars.slice()];
    for (let i = 0; i < n; i += 3) {
      holed.fill(0, 64 * i, 64 * (i + 1));
      zeroed.fill(0, 32 * i, 32 * (i + 1));
    }
    const sum = await (await engine.g1.loadBases(holed, { format })).msm(scalars);
    expect(freeTasks(engine).length).toBeGreaterThan(6);
    expect(sum).toEqual(await sumOf(zeroed));
  });

  test("many small MSMs go whole to any shard", async () => {
    const { engine, bases, scalars, sumOf } = await start();
    const jobs = Array.from({ length: 50 }, (_, i) => ({
      bases,
      scalars: scalars.subarray(32 * i, 32 * (i + 100)),
      offset: 7 * i,
    }));
    const sums = await engine.msmAll(jobs);
    expect(freeTasks(engine)).toEqual(lastTasks(engine));
    expect(sums).toEqual(await Promise.all(jobs.map((job) => sumOf(job.scalars, job.offset))));
  });

  test("a slow shard gets less of the work", async () => {
    const { engine, bases, scalars, expected } = await start({ threads: 2 });
    assumeSpeeds(engine, [1, 1 / 8]);
    expect(await bases.msm(scalars)).toEqual(expected);
    const [first] = freeTasks(engine).filter(({ shard }) => shard === 1);
    expect(first.cost).toBeLessThan(freeTasks(engine).find(({ shard }) => shard === 0).cost / 2);
  });

  test("an abort leaves nothing behind, and the next sum is right", async () => {
    const { engine, bases, scalars, expected } = await start();
    await bases.msm(scalars);
    const warm = await engine.memoryUsed();
    for (let i = 0; i < 12; i++) {
      const controller = new AbortController();
      const aborted = bases.msm(scalars, {
        signal: controller.signal,
        onProgress: (done) => done > 0 && controller.abort("stop"),
      });
      await expect(aborted).rejects.toBe("stop");
    }
    expect(await bases.msm(scalars)).toEqual(expected);
    // An MSM left open would hold about 1 MiB on each shard.
    expect(await engine.memoryUsed()).toBeLessThan(warm + 9 * MIB);
  });

  test("they take at most a quarter of the memory, and make way for bases", async () => {
    const maxMemory = 24 * MIB;
    const countSets = async (maxCopyMemory) => {
      const { engine, bases, points, scalars, expected } = await start({
        threads: 2,
        maxMemory,
        maxCopyMemory,
      });
      let most = 0;
      for (let sets = 1; ; sets++) {
        const more = await engine.g1.loadBases(points, { format, validate: "none" }).catch(() => undefined);
        if (!more) return { sets, most, left: copiedBytes(engine) };
        if (sets < 5) expect(await (sets % 2 ? more : bases).msm(scalars)).toEqual(expected);
        most = Math.max(most, ...copiedBytes(engine));
      }
    };
    const [cached, plain] = [await countSets(undefined), await countSets(0)];
    expect(cached.most).toBeGreaterThan(maxMemory / 16);
    expect(cached.most).toBeLessThanOrEqual(maxMemory / 8);
    expect(cached.left).toEqual([0, 0]);
    // A set takes 0.3 MiB of a shard. Gaps too small for a segment may cost a few.
    expect(cached.sets).toBeGreaterThanOrEqual(plain.sets - 3);
    expect(plain.most).toBe(0);
  });
});

describe("without room for copies", () => {
  test("each shard sums its own bases", async () => {
    const { engine, bases, scalars, expected } = await start({ maxCopyMemory: 0 });
    expect(await bases.msm(scalars)).toEqual(expected);
    expect(
      lastTasks(engine)
        .map(({ shards }) => shards)
        .sort(),
    ).toEqual([[0], [1], [2]]);
  });

  test("a fast shard borrows from the slow ones, in proportion to their speeds", async () => {
    const { engine, bases, scalars, expected, sumOf } = await start({ maxCopyMemory: MIB });
    assumeSpeeds(engine, [0.25, 1, 0.25]);
    expect(await bases.msm(scalars)).toEqual(expected);
    expect(hasCopies(engine)).toEqual([false, true, false]);
    const costs = [0, 0, 0];
    for (const { shard, cost } of lastTasks(engine)) costs[shard] += cost;
    expect(costs[1] / costs[0]).toBeCloseTo(4, 1);
    expect(costs[2] / costs[0]).toBeCloseTo(1, 1);

    const some = scalars.subarray(0, 32 * 3000);
    for (const offset of [0, 1500, 3000])
      expect(await bases.msm(some, { offset })).toEqual(await sumOf(some, offset));
  });
});

test.each([
  ["copies", undefined],
  ["loans", MIB],
  ["neither", 0],
])("the first scalar out of range is named, with %s", async (_, maxCopyMemory) => {
  const { engine, bases, scalars } = await start({ maxCopyMemory });
  for (const first of [130, 2900, 5600]) {
    assumeSpeeds(engine, [0.25, 1, 0.25]);
    const bad = scalars.slice(0, 32 * 5900);
    for (const index of [first, first + 128, 5899]) bad[32 * index + 31] = 0xff;
    const error = await expectRefusal(bases.msm(bad, { offset: 50 }), "SCALAR_OUT_OF_RANGE");
    expect(error.index).toBe(first);
  }
});
