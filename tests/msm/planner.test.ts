// What the planner picks by itself, and the paths that cannot be forced.
import { describe, expect, test } from "vitest";
import { full } from "../support/environment.ts";
import { builtGroups, distinctLogs, pointsOf, refusal, useEngine } from "./support/engine.ts";
import { hasEdwards } from "./support/matrix.ts";
import { randomScalars } from "./support/random.ts";

const LARGEST = full ? 2 ** 16 : 2 ** 11;

const pathOf = ({ accumulator, window, glv }) => ({ accumulator, window, glv });

for (const group of builtGroups) {
  describe(group.name, () => {
    const subject = useEngine({ group, mode: "shared" });
    const logs = distinctLogs(group, 40);
    const scalars = randomScalars(group, 40);

    async function expectBadOption(call) {
      expect(await refusal(call)).toMatchObject({ code: "BAD_OPTION" });
    }

    test("sums are right on both sides of each size at which the plan changes", async () => {
      const allLogs = distinctLogs(group, LARGEST + 1);
      const allScalars = randomScalars(group, LARGEST + 1);
      const points = pointsOf(group, allLogs);
      const load = (n) =>
        subject.api.loadBases(points.subarray(0, (points.length / allLogs.length) * n), {
          format: "arkworks",
          validate: "none",
        });
      async function planFor(n) {
        await using bases = await load(n);
        return JSON.stringify(pathOf(await bases.plan()));
      }
      async function switchesBetween(low, high) {
        if ((await planFor(low)) === (await planFor(high))) return [];
        if (high === low + 1) return [high];
        const middle = (low + high) >> 1;
        return [...(await switchesBetween(low, middle)), ...(await switchesBetween(middle, high))];
      }

      const switches = await switchesBetween(1, LARGEST);
      expect(switches.length).toBeGreaterThan(2);
      for (const n of switches.flatMap((size) => [size - 1, size, size + 1])) {
        await using bases = await load(n);
        await subject.expectSum(bases, allLogs, allScalars.slice(0, n), { label: `n = ${n}` });
      }
    });

    test("plan() tells what a full-length MSM runs", async () => {
      const many = distinctLogs(group, 500);
      await using bases = await subject.load(many);
      const plan = await bases.plan();
      await subject.expectSum(bases, many, randomScalars(group, 500), {});
      await subject.expectRan({ ...pathOf(plan), method: "none" });
      const tuning = { window: 7, glv: false };
      expect(await bases.plan({ tuning })).toMatchObject(tuning);
    });

    test("xyzz and affine share one stored form", async () => {
      for (const [stored, accumulator] of [
        ["xyzz", "affine"],
        ["affine", "xyzz"],
      ]) {
        await using bases = await subject.load(logs, { accumulator: stored });
        await subject.expectSum(bases, logs, scalars, { tuning: { accumulator } });
      }
    });

    test("a path that does not exist is BAD_OPTION", async () => {
      await using bases = await subject.load(logs, { accumulator: "xyzz" });
      const impossible = [
        { accumulator: "edwards" },
        { accumulator: "jacobian" },
        { window: 1 },
        { window: 21 },
        { window: 4.5 },
        { method: "bgmw" },
      ];
      for (const tuning of impossible) await expectBadOption(bases.msm(scalars, { tuning }));
      await subject.expectSum(bases, logs, scalars, {});
    });

    if (hasEdwards(group)) {
      test("bases are kept off the Edwards curve unless it is asked for", async () => {
        await using plain = await subject.load(logs);
        await using edwards = await subject.load(logs, { accumulator: "edwards" });
        expect((await plain.plan()).accumulator).not.toBe("edwards");
        expect((await edwards.plan()).accumulator).toBe("edwards");
        await subject.expectSum(plain, logs, scalars, { tuning: { glv: true } });
      });

      test("Edwards bases allow no other accumulator, and no GLV", async () => {
        await using bases = await subject.load(logs, { accumulator: "edwards" });
        for (const tuning of [{ accumulator: "xyzz" }, { accumulator: "affine" }, { glv: true }]) {
          await expectBadOption(bases.msm(scalars, { tuning }));
        }
        const oneCall = { format: "arkworks", tuning: { accumulator: "edwards", glv: true } };
        await expectBadOption(subject.api.msm(pointsOf(group, logs), scalars, oneCall));
      });
    } else {
      test("there is no Edwards form", async () => {
        await expectBadOption(subject.load(logs, { accumulator: "edwards" }));
        await expectBadOption(subject.api.toEdwards(pointsOf(group, logs), { format: "arkworks" }));
        await expectBadOption(subject.api.fromEdwards(new Uint8Array(96), { output: "arkworks" }));
      });
    }
  });
}
