// `add` and `scale`, against BigInt arithmetic on discrete logarithms.
import { createHash } from "node:crypto";
import { createEngine } from "msm-wasm/bn254";
import { describe, expect, test } from "vitest";
import { interceptMemories, MODES } from "../engine/support.ts";
import { plant, pointOffSubgroup, recordOffCurve, torsionPoints } from "../formats/bad-points.ts";
import { encodePoints, encodeScalars, splitRecords } from "../msm/oracle/encode.ts";
import { groupNamed, groups } from "../msm/oracle/groups.ts";
import { distinctLogs, pointsOf, refusal, useEngine } from "../msm/support/engine.ts";
import { backends } from "../msm/support/matrix.ts";
import { randomScalars, range } from "../msm/support/random.ts";
import { isBuilt } from "../support/builds.ts";
import { full } from "../support/environment.ts";

const format = "arkworks";
const products = (logs, scalars) => logs.map((log, i) => log * scalars[i]);

const arithmetics = groups
  .flatMap((group) => (full ? backends : ["fma"]).map((backend) => ({ group, backend, name: group.name })))
  .filter(({ group, backend }) => isBuilt({ curve: group.curve, backend }));

describe.each(arithmetics)("$name on $backend", ({ group, backend }) => {
  const subject = useEngine({ group, backend });
  const r = group.order;

  test("adds infinity, equal, opposite and distinct points", async () => {
    const few = [0n, 1n, -1n, 2n, 7n];
    const [logs, others] = [few.flatMap((log) => few.map(() => log)), few.flatMap(() => few)];
    const sums = await subject.api.add(pointsOf(group, logs), pointsOf(group, others), { format });
    expect(sums).toEqual(
      pointsOf(
        group,
        logs.map((log, i) => log + others[i]),
      ),
    );
  });

  test("scales a point and infinity by the scalars at every edge", async () => {
    const edges = [0n, 1n, 2n, 8n, 9n, 16n, r - 1n, r - 8n, r / 2n, r / 2n + 1n, 2n ** 127n - 1n, 2n ** 127n];
    const scalars = [...edges, ...randomScalars(group, full ? 40 : 3), 0n, 1n, r - 1n];
    const logs = scalars.map((_, i) => (i < scalars.length - 3 ? 3n : 0n));
    const multiples = await subject.api.scale(pointsOf(group, logs), scalars, { format });
    expect(multiples).toEqual(pointsOf(group, products(logs, scalars)));
  });
});

describe("points of small order, which only a weaker check lets in", () => {
  const group = groupNamed("bls12-377/g1");
  const subject = useEngine({ group });

  test("have the right small multiples", async () => {
    const scalars = range(0, 20).map(BigInt);
    for (const [, point] of torsionPoints(group)) {
      const points = encodePoints(
        group,
        format,
        scalars.map(() => point),
      );
      expect(await subject.api.scale(points, scalars, { format, validate: "curve" })).toEqual(
        encodePoints(
          group,
          format,
          scalars.map((scalar) => group.multiply(point, scalar)),
        ),
      );
    }
  });

  test("are refused by default", async () => {
    const [good, bad] = [group.generator, pointOffSubgroup(group)].map((point) =>
      encodePoints(group, format, [point]),
    );
    for (const call of [
      () => subject.api.add(good, bad, { format }),
      () => subject.api.scale(bad, 1n, { format }),
    ]) {
      expect(await refusal(call())).toMatchObject({ code: "NOT_IN_SUBGROUP", index: 0 });
    }
  });
});

describe.each(MODES)("in %s mode", (mode) => {
  const group = groupNamed("bn254/g1");
  const subject = useEngine({ group, mode, threads: mode === "inline" ? 1 : 3 });
  // More than a segment, and no whole number of tiles or lanes.
  const N = 1101;
  const logs = distinctLogs(group, N);
  const points = pointsOf(group, logs);
  const [factor, step] = randomScalars(group, 2);

  test("adds many points", async () => {
    const sums = await subject.api.add(points, pointsOf(group, logs.toReversed()), { format });
    expect(sums).toEqual(pointsOf(group, Array(N).fill(logs[0] + logs[N - 1])));
  });

  test("gives each point its own scalar, and leaves the caller's bytes alone", async () => {
    const expected = group.progression(factor, step, N);
    const scalars = encodeScalars(
      group,
      "be",
      expected.map((log, i) => group.Fr.div(log, logs[i])),
    );
    const before = scalars.slice();
    const output = "arkworks-compressed";
    const multiples = await subject.api.scale(points, scalars, { format, scalarFormat: "be", output });
    expect(multiples).toEqual(pointsOf(group, expected, output));
    expect(scalars).toEqual(before);
  });

  test("gives one scalar to all", async () => {
    const expected = group.progression(factor * logs[0], factor * (logs[1] - logs[0]), N);
    const multiples = await subject.api.scale(pointsOf(group, logs, "bigint"), factor, { format: "bigint" });
    expect(multiples).toEqual(pointsOf(group, expected, "bigint"));
  });

  test("takes no points", async () => {
    expect(await subject.api.add([], [], { format: "bigint" })).toEqual([]);
    expect(await subject.api.scale(new Uint8Array(), 5n, { format })).toEqual(new Uint8Array());
  });

  test("names what is wrong, and goes on working", async () => {
    const { api } = subject;
    const bad = plant(group, format, N, { 700: recordOffCurve(group, format) });
    const inSecond = { code: "NOT_ON_CURVE", index: 700, message: expect.stringContaining("second list") };
    expect(await refusal(api.add(points, bad, { format }))).toEqual(inSecond);
    expect((await refusal(api.add(bad, points, { format }))).message).not.toContain("second");
    expect((await refusal(api.add(points, points.subarray(64), { format }))).code).toBe("BAD_LENGTH");
    expect((await refusal(api.scale(points, [1n], { format }))).code).toBe("BAD_LENGTH");
    expect((await refusal(api.scale(points, 1, { format }))).code).toBe("BAD_OPTION");
    expect((await refusal(api.scale(points, group.order, { format }))).code).toBe("SCALAR_OUT_OF_RANGE");

    const scalars = encodeScalars(
      group,
      "le",
      logs.map((_, i) => (i < 900 ? 1n : group.order + 1n)),
    );
    const outOfRange = { code: "SCALAR_OUT_OF_RANGE", index: 900 };
    expect(await refusal(api.scale(points, scalars, { format }))).toMatchObject(outOfRange);
    expect(await api.scale(points, scalars, { format, reduce: true })).toEqual(points);
  });

  test("counts scalars across the pieces of a long call", async () => {
    const n = 2 ** 16 + 300;
    const scalars = new Uint8Array(32 * n).fill(0xff, 32 * (n - 7));
    const call = subject.api.scale(new Uint8Array(64 * n), scalars, { format: "evm" });
    expect(await refusal(call)).toMatchObject({ code: "SCALAR_OUT_OF_RANGE", index: n - 7 });
  });

  test("checks a hash for each list", async () => {
    const lists = [pointsOf(group, [1n]), pointsOf(group, [2n])];
    const hashes = lists.map((list) => `sha256-${createHash("sha256").update(list).digest("base64")}`);
    const add = (integrity) => subject.api.add(...lists, { format, integrity });
    expect(await add(hashes)).toEqual(pointsOf(group, [3n]));
    expect((await refusal(add([hashes[0], hashes[0]]))).code).toBe("BAD_FILE");
    expect((await refusal(add(hashes[0]))).code).toBe("BAD_OPTION");
  });
});

test("scalars are wiped from the wasm's memory", async () => {
  const group = groupNamed("bn254/g1");
  const memories = interceptMemories();
  await using engine = await createEngine({ mode: "inline" });
  // Short scalars are not split, so wasm holds them as they are.
  const scalars = encodeScalars(
    group,
    "le",
    randomScalars(group, 1101).map((scalar) => scalar >> 128n),
  );
  const samples = splitRecords(scalars, 32).filter((_, i) => i % 256 === 100);
  const holdsScalars = () => samples.some((sample) => Buffer.from(memories[0].buffer).includes(sample));
  let held = false;
  const onProgress = () => {
    held ||= holdsScalars();
  };
  await engine.g1.scale(pointsOf(group, distinctLogs(group, 1101)), scalars, { format, onProgress });
  expect([held, holdsScalars()]).toEqual([true, false]);
});
