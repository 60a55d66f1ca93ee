// The Edwards path on BLS12-377 G1, with each sweep whole on each thread count.
import { describe, expect, test } from "vitest";
import { backends } from "../support/builds.ts";
import { full } from "../support/environment.ts";
import { encodePoint } from "./oracle/encode.ts";
import { groupNamed } from "./oracle/groups.ts";
import { distinctLogs, pointsOf, refusal, useEngine } from "./support/engine.ts";
import { digitScalars } from "./support/hard-inputs.ts";
import { randomScalars, range } from "./support/random.ts";

const group = groupNamed("bls12-377/g1");
const backend = backends.includes("simd") ? "simd" : backends[0];
const edwards = { accumulator: "edwards" };

describe.each(full ? [1, 2, 3, 8] : [3])("on %i threads", (threads) => {
  const subject = useEngine({ group, backend, mode: "shared", threads });
  const logs = distinctLogs(group, 300);

  test("every size from 0 to 300", async () => {
    const scalars = randomScalars(group, 300);
    await using bases = await subject.load(logs, edwards);
    for (const n of range(0, 301)) {
      await subject.expectSum(bases, logs, scalars.slice(0, n), {
        tuning: edwards,
        offset: 0,
        label: `${n}`,
      });
    }
  });

  test("every window from 2 to 20", async () => {
    await using bases = await subject.load(logs, edwards);
    for (const window of range(2, 21)) {
      const options = { tuning: { ...edwards, window }, offset: 0, label: `window ${window}` };
      await subject.expectSum(bases, logs, digitScalars(group, window), options);
    }
  });
});

describe("the map to the Edwards curve", () => {
  const subject = useEngine({ group });
  const logs = [0n, ...distinctLogs(group, 299), 0n];

  test.each(group.formats)("goes from %s and back", async (format) => {
    const points = pointsOf(group, logs, format);
    const mapped = await subject.api.toEdwards(points, { format });
    expect(mapped).toEqual(pointsOf(group, logs, "edwards"));
    expect(await subject.api.fromEdwards(mapped, { output: format })).toEqual(points);
  });

  test("refuses the point of order 2, where it is not defined", async () => {
    const point = encodePoint(group, "bigint", { x: [group.p - 1n, 0n], y: [0n, 0n] });
    const error = await refusal(subject.api.toEdwards([point], { format: "bigint" }));
    expect(error).toMatchObject({ code: "NOT_IN_SUBGROUP", index: 0 });
  });
});
