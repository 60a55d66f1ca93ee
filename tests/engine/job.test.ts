// What every job owes its caller, on a pool that only keeps notes.
import { describe, expect, test } from "vitest";
import { Runner } from "../../js/jobs/runner.ts";
import { outcomeOf } from "./support.ts";

function setUp(shards = 1) {
  const [freed, crew] = [[], new AbortController()];
  let lastId = 0;
  const pool = {
    info: { maxMemory: 2 ** 30 },
    crew,
    shards: Array.from({ length: shards }, () => ({ busyMs: 0, run: async () => secret() })),
    newId: () => ++lastId,
    free: (id) => freed.push(id),
  };
  return { runner: new Runner(pool), pool, freed };
}

const secret = () => Uint8Array.of(7);
const ENDINGS = {
  succeeds: () => {},
  throws: () => Promise.reject(new Error("no")),
  "is aborted at the last moment": (controller) => controller.abort("stop"),
};

describe.each(Object.keys(ENDINGS))("a job that %s", (ending) => {
  const succeeds = ending === "succeeds";
  async function run(runner, work, secrets) {
    const controller = new AbortController();
    const ended = (job) => Promise.resolve(work(job)).then(() => ENDINGS[ending](controller));
    const outcome = await outcomeOf(runner.run({ signal: controller.signal }, ended, secrets));
    expect(outcome === "The call succeeded.").toBe(succeeds);
  }

  test("wipes its secrets, but for what it delivers", async () => {
    const bytes = { given: secret(), late: secret() };
    let ended;
    const work = async (job) => {
      ended = job;
      bytes.made = job.secret(secret());
      bytes.delivered = job.deliver(job.secret(secret()));
      const ask = (command) => ({ cost: 0, run: (shard) => shard.run(command, []) });
      [bytes.sum, bytes.exported] = await Promise.all(job.submit([ask("startMsm"), ask("startExport")]));
      expect(Object.values(bytes).map(([byte]) => byte)).not.toContain(0);
    };
    await run(setUp().runner, work, [bytes.given]);
    ended.secret(bytes.late);
    const left = Object.keys(bytes).filter((name) => bytes[name][0] !== 0);
    expect(left).toEqual(succeeds ? ["delivered", "exported"] : ["exported"]);
  });

  test("frees each object once, but for those that have another owner", async () => {
    const { runner, freed } = setUp();
    const ids = {};
    await run(runner, (job) => {
      for (const name of ["early", "plain", "kept", "handed"]) ids[name] = job.newObject();
      runner.cache.set(ids.early, { ids: [99], bytes: [1] });
      job.free(ids.early);
      job.keep(ids.kept);
      job.handOver(ids.handed);
    });
    expect(freed).toEqual([99, ids.early, ids.plain, ...(succeeds ? [] : [ids.kept])]);
  });

  test("starts none of the tasks that it leaves behind, and lets the next job run", async () => {
    const { runner } = setUp();
    const [first, started] = [Promise.withResolvers(), []];
    const task = (name) => ({ cost: 1, run: () => started.push(name) && first.promise });
    let left;
    await run(runner, (job) => {
      left = Promise.allSettled(job.submit([task("first"), task("second")]));
    });
    first.resolve();
    await left;
    await runner.run({}, (job) => job.submit([task("next")])[0]);
    expect(started).toEqual(["first", "next"]);
  });
});

test("jobs take turns, also past one that is aborted while it waits", async () => {
  const { runner } = setUp();
  const [gate, controller, events] = [Promise.withResolvers(), new AbortController(), []];
  const first = runner.run({}, () => gate.promise.then(() => events.push("first")));
  const second = outcomeOf(runner.run({ signal: controller.signal }, async () => events.push("second")));
  const third = runner.run({}, async () => events.push("third"));
  controller.abort("stop");
  expect(await second).toBe("stop");
  gate.resolve();
  await Promise.all([first, third]);
  expect(events).toEqual(["first", "third"]);
});

test("progress counts tasks by their cost, never goes back, and is 1 only at the end", async () => {
  const fractions = [];
  await setUp().runner.run({ onProgress: (fraction) => fractions.push(fraction) }, async (job) => {
    const tasks = [0, 2].map((cost) => ({ cost, run: async () => {} }));
    await Promise.all(job.submit(tasks, job.report));
    job.report(0.5);
  });
  expect(fractions).toEqual([0, 0.25, 0.999, 1]);
});

test("what onProgress throws ends the job", async () => {
  const failure = new Error("mine");
  const onProgress = (fraction) => {
    if (fraction === 0.5) throw failure;
  };
  expect(await outcomeOf(setUp().runner.run({ onProgress }, async (job) => job.report(0.5)))).toBe(failure);
});

test("the queue learns the shards' speeds from their own clocks", async () => {
  const { runner, pool } = setUp(2);
  const task = (shard, ms) => ({
    cost: 1000,
    shards: [shard],
    run: async () => {
      pool.shards[shard].busyMs += ms;
    },
  });
  pool.shards[0].busyMs = 500;
  await runner.run({}, (job) => Promise.all(job.submit([task(0, 10), task(1, 40), task(0, 10)])));
  await expect.poll(() => runner.queue.speeds).toEqual([1, 0.5]);
});
