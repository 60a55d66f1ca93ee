// Precomputed tables on every group, accumulator and method.
import { beforeAll, describe, expect, test } from "vitest";
import { full } from "../support/environment.ts";
import { groupNamed } from "./oracle/groups.ts";
import { distinctLogs, refusal, useEngine } from "./support/engine.ts";
import { digitScalars, infinityPatterns } from "./support/hard-inputs.ts";
import { accumulators, describeMatrix, engineAxes } from "./support/matrix.ts";
import { randomScalars, range } from "./support/random.ts";

const PLENTY = 2 ** 28;

const fileOf = async (bases) => new Uint8Array(await new Response(bases.exportTable()).arrayBuffer());

const axes = { ...engineAxes, threads: [1, 3], accumulator: accumulators, method: ["bgmw", "lfg"] };

describeMatrix(axes, (configuration) => {
  const { group, accumulator, method, share } = configuration;
  const subject = useEngine(configuration);
  const tuning = { accumulator, method };
  const logs = distinctLogs(group, 90).map((log, i) => (i % 11 === 3 ? 0n : log));
  const scalars = randomScalars(group, 90);
  let table;

  /** The source is disposed before the table is used, since they must be independent. */
  async function tableOf(baseLogs, { window, maxBytes = PLENTY } = {}) {
    await using bases = await subject.load(baseLogs, { accumulator });
    return await bases.precompute({ maxBytes, tuning: { method, window } });
  }

  beforeAll(async () => {
    table = await tableOf(logs);
  });

  test("whole, by prefix and from an offset", async () => {
    expect(table.length).toBe(90);
    await subject.expectSum(table, logs, scalars, { tuning });
    for (const [offset, n] of [
      [0, 0],
      [0, 1],
      [0, 33],
      [3, 1],
      [7, 50],
      [89, 1],
    ]) {
      await subject.expectSum(table, logs, scalars.slice(0, n), {
        tuning,
        offset,
        label: `${offset} + ${n}`,
      });
    }
  });

  test("when the planner is free to ignore the table", () => subject.expectSum(table, logs, scalars, {}));

  test("scalars 0, 1 and r - 1", async () => {
    for (const scalar of [0n, 1n, group.order - 1n]) {
      await subject.expectSum(table, logs, Array(90).fill(scalar), { tuning, label: `all ${scalar}` });
    }
  });

  test("digits at the limits of each window", async () => {
    for (const window of share(range(method === "lfg" ? 10 : 7, full ? 21 : 17))) {
      const digits = digitScalars(group, window);
      const few = distinctLogs(group, digits.length);
      await using wide = await tableOf(few, { window });
      await subject.expectSum(wide, few, digits, {
        tuning: { ...tuning, window },
        label: `window ${window}`,
      });
    }
  });

  test("infinity, and bases that collide with each other's stored multiples", async () => {
    const [base] = logs;
    const colliding = [1n, -1n, 1n, 2n, -2n, 3n, -3n, 1024n, -1024n, 2048n, 3072n, 1n << 20n, 6n];
    const collisions = { label: "collisions", logs: colliding.map((multiple) => multiple * base) };
    for (const { label, logs: hard } of [collisions, ...share(infinityPatterns(group, 13))]) {
      await using hardTable = await tableOf(hard, { window: 10 });
      await subject.expectSum(hardTable, hard, Array(13).fill(scalars[0]), { tuning, label });
    }
  });

  test("the same after export and load", async () => {
    await using loaded = await subject.api.loadTable(await fileOf(table), {
      tuning: { accumulator },
      validate: full ? "subgroup" : "curve",
    });
    await subject.expectSum(loaded, logs, scalars.slice(5), { tuning, offset: 5 });
  });

  if (method === "bgmw") {
    test("a partial table stays within maxBytes", async () => {
      const wholeBytes = (await fileOf(table)).length;
      const maxBytes = Math.floor(wholeBytes / 3);
      await using partial = await tableOf(logs, { maxBytes });
      expect((await fileOf(partial)).length).toBeLessThanOrEqual(maxBytes);
      await subject.expectSum(partial, logs, scalars, { tuning });
      await subject.expectSum(partial, logs, scalars.slice(40), { tuning, offset: 31 });
    });
  }
});

describe.each(["shared", "sharded"])("a table over many blocks of bases, %s", (mode) => {
  const group = groupNamed("bn254/g1");
  const subject = useEngine({ group, mode, threads: 3 });

  test.each(["bgmw", "lfg"])("%s serves offsets across them", async (method) => {
    const logs = distinctLogs(group, 2500);
    const tuning = { method };
    await using bases = await subject.load(logs);
    await using table = await bases.precompute({ maxBytes: PLENTY, tuning });
    for (const [offset, n] of [
      [0, 2500],
      [255, 1300],
      [2047, 453],
    ]) {
      await subject.expectSum(table, logs, randomScalars(group, n), { tuning, offset });
    }
  });
});

describe("a table that does not exist", () => {
  const group = groupNamed("bn254/g1");
  const subject = useEngine({ group });
  const logs = distinctLogs(group, 20);
  const scalars = randomScalars(group, 20);

  test.each([
    ["lfg under 10 bits", { method: "lfg", window: 9 }],
    ["an unknown method", { method: "comb" }],
    ["GLV with a method", { method: "bgmw", glv: true }],
  ])("cannot be built: %s", async (_, tuning) => {
    await using bases = await subject.load(logs);
    expect(await refusal(bases.precompute({ maxBytes: PLENTY, tuning }))).toMatchObject({
      code: "BAD_OPTION",
    });
  });

  test.each([
    ["GLV", { method: "bgmw", glv: true }],
    ["another window", { method: "bgmw", window: 7 }],
    ["multiples that it lacks", { method: "lfg" }],
  ])("cannot be forced: %s", async (_, tuning) => {
    await using bases = await subject.load(logs);
    await using table = await bases.precompute({ maxBytes: PLENTY, tuning: { method: "bgmw", window: 10 } });
    expect(await refusal(table.msm(scalars, { tuning }))).toMatchObject({ code: "BAD_OPTION" });
    await subject.expectSum(table, logs, scalars, { tuning: { method: "bgmw" } });
  });
});
