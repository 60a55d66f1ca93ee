// Which shard takes which task, on made-up costs. No clock is read.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Schedule, threadsFor } from "../../js/jobs/schedule.ts";
import { planLoans, timeWith } from "../../js/msm/loans.ts";

/** Runs `tasks` on shards of these true speeds, and gives each one's shard and end. */
function play(schedule, tasks, speeds) {
  const [running, done] = [[], []];
  for (const task of tasks) schedule.add(task);
  for (let now = 0; ; ) {
    for (const { task, shard } of schedule.next()) {
      expect(running.map((other) => other.shard)).not.toContain(shard);
      running.push({ task, shard, end: now + task.cost / speeds[shard] });
    }
    const first = running.sort((a, b) => a.end - b.end).shift();
    if (!first) return done;
    now = first.end;
    schedule.finished(first.shard);
    done.push(first);
  }
}

function believing(speeds) {
  const schedule = new Schedule(speeds.length);
  Object.assign(schedule.speeds, speeds);
  return schedule;
}

describe("the schedule", () => {
  test("runs every task once, in order on a shard that may take it, however wrong its speeds are", () => {
    const speeds = fc.array(fc.double({ min: 1 / 8, max: 1, noNaN: true }), { minLength: 4, maxLength: 4 });
    const task = fc.record({
      cost: fc.nat(1e7),
      shards: fc.option(fc.subarray([0, 1, 2, 3], { minLength: 1 }), { nil: undefined }),
    });
    const property = fc.property(
      speeds,
      speeds,
      fc.array(task, { maxLength: 300, size: "max" }),
      (believed, real, drawn) => {
        const tasks = drawn.map((task, order) => ({ ...task, order }));
        const done = play(believing(believed), tasks, real);
        expect(done.map(({ task }) => task.order).sort((a, b) => a - b)).toEqual([...tasks.keys()]);
        expect(done.every(({ task, shard }) => task.shards?.includes(shard) ?? true)).toBe(true);
        // What a task prepares on one shard is there for the later tasks that the shard takes.
        const isOvertaken = ({ task, shard }, at) =>
          task.shards?.length === 1 &&
          done.slice(0, at).some((other) => other.shard === shard && other.task.order > task.order);
        expect(done.filter(isOvertaken)).toEqual([]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("keeps a slow shard off the last tasks", () => {
    const done = play(
      believing([1, 0.2]),
      Array.from({ length: 8 }, () => ({ cost: 1e6 })),
      [1, 0.2],
    );
    expect(done.filter(({ shard }) => shard === 1)).toHaveLength(1);
    expect(done.at(-1).end).toBe(7e6);
  });

  test("counts on a busy shard only for the time that its task has left", () => {
    const tasks = [10, 30, 10, 9].map((cost) => ({ cost: cost * 1e6 }));
    expect(play(believing([1, 1]), tasks, [1, 1]).map(({ shard }) => shard)).toEqual([0, 0, 0, 1]);
  });

  test("learns speeds from long samples alone, and never writes a shard off", () => {
    const schedule = new Schedule(3);
    schedule.learn([
      { cost: 100, ms: 10 },
      { cost: 25, ms: 10 },
      { cost: 1, ms: 3 },
    ]);
    expect(schedule.speeds[1] / schedule.speeds[0]).toBeCloseTo(0.5);
    expect(schedule.speeds[2]).toBeGreaterThan(0.75);
    for (let i = 0; i < 20; i++)
      schedule.learn([
        { cost: 100, ms: 10 },
        { cost: 1, ms: 10 },
        { cost: 50, ms: 10 },
      ]);
    expect(schedule.speeds.map((speed) => speed.toFixed(2))).toEqual(["1.00", "0.13", "0.50"]);
    const learnt = [...schedule.speeds];
    schedule.learn(Array(3).fill({ cost: 0, ms: 0 }));
    schedule.learn(Array(3).fill({ cost: 0, ms: 10 }));
    expect(schedule.speeds).toEqual(learnt);
  });

  test("cuts work for as many threads as the slowest shard goes into the whole", () => {
    expect([[1], [1, 1, 1], [1, 1, 0.4, 0.4]].map(threadsFor)).toEqual([1, 3, 7]);
  });
});

describe("loans", () => {
  const [parts, speeds] = [Array(4).fill(30_000), [1, 0.4, 0.4, 0.6]];

  test("even out the shards' times, and never overlap", () => {
    const loans = planLoans(parts, speeds, Array(4).fill(1e9));
    expect(timeWith(loans, parts, speeds) / 50_000).toBeCloseTo(1, 2);
    expect(loans).toEqual([1, 2].map((owner) => ({ owner, borrower: 0, start: 20_000, count: 10_000 })));
    const twoFast = planLoans([9000, 9000, 9000], [1, 1, 0.25], Array(3).fill(1e9));
    expect(twoFast.map(({ start, count }) => [start, count])).toEqual([
      [6000, 3000],
      [3000, 3000],
    ]);
  });

  test("keep within the room, and are not made between equals", () => {
    expect(planLoans(parts, speeds, Array(4).fill(5000)).map(({ count }) => count)).toEqual([2500, 2500]);
    expect(planLoans(parts, speeds, Array(4).fill(-1))).toEqual([]);
    expect(planLoans(parts, [1, 1, 1, 1], Array(4).fill(1e9))).toEqual([]);
  });
});
