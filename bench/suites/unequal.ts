import { lastTasks, Schedule, type TaskRecord } from "msm-wasm/testing";
import { msmTrial, prepared } from "../scenario/ours.ts";
import { BLS12_377_G1, labels } from "../scenario/problems.ts";
import { race, timed, withCleanUp } from "../scenario/race.ts";
import { figure, median, numberIn } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";

const SPEEDS = [1, 1, 0.4, 0.4, 0.4, 0.4, 0.4, 0.4];
const TOTAL_SPEED = SPEEDS.reduce((sum, speed) => sum + speed);

type Timed = Pick<TaskRecord, "cost" | "ms" | "shards">;

/** What the calling thread adds. */
interface Overheads {
  /** From the end of a task to the start of the next. */
  messageMs: number;
  /** Copying all the scalars, which it does once itself, once as it gathers them, and once for each worker. */
  copyMs: number;
}

/** The engine's own schedule, on cores of these speeds. A pinned task starts once its scalars are copied. */
function simulate(tasks: Timed[], { messageMs, copyMs }: Overheads): number {
  const schedule = new Schedule<Timed>(SPEEDS.length);
  Object.assign(schedule.speeds, SPEEDS);
  for (const task of tasks) schedule.add(task);
  const running: { shard: number; end: number }[] = [];
  for (let now = 0; ; ) {
    for (const { task, shard } of schedule.next()) {
      const start = now + messageMs + (task.shards ? (shard + 1) * copyMs : 0);
      running.push({ shard, end: start + task.ms / SPEEDS[shard] });
    }
    const first = running.sort((a, b) => a.end - b.end).shift();
    if (!first) return now;
    now = first.end;
    schedule.finished(first.shard);
  }
}

/** The tasks of one MSM, as the engine queues them: preparing the scalars, opening the MSM, and its windows. */
function stagesOf(log: TaskRecord[]): TaskRecord[][] {
  const batches = [...new Set(log.map(({ batch }) => batch))].sort((a, b) => a - b);
  return batches.map((batch) => log.filter((task) => task.batch === batch).sort((a, b) => b.cost - a.cost));
}

function simulateMsm(logs: TaskRecord[][], overheads: Overheads): number {
  const runs = logs.map(stagesOf);
  const least = (ms: (stages: TaskRecord[][]) => number): number => Math.min(...runs.map(ms));
  const preparing = least(([tasks]) => tasks.reduce((sum, { ms }) => sum + ms, 0));
  const [, [opening], windows] = runs[0];
  const tasks = [
    ...SPEEDS.map((_, shard) => ({ ...opening, shards: [shard], ms: least(([, [task]]) => task.ms) })),
    ...windows.map(({ cost }, i) => ({ cost, ms: least(([, , tasks]) => tasks[i].ms) })),
  ];
  const { messageMs, copyMs } = overheads;
  return 2 * copyMs + 2 * messageMs + preparing / TOTAL_SPEED + simulate(tasks, overheads);
}

export const unequal: Suite = {
  summary: "Sharded mode on two fast cores and six at 40%, simulated from measured task times",
  runtimes: ["node"],
  async run(bench) {
    const problem = { ...BLS12_377_G1, size: bench.settings.smoke ? 12 : bench.sizes()[0] };
    await bench.measure("Two fast cores and six at 40%, simulated", labels(problem), () =>
      withCleanUp(async (defer) => {
        const one = await prepared(problem, defer, { mode: "sharded", threads: 1 });
        const { engine, bases, instance } = await prepared(problem, defer, { mode: "sharded", threads: 2 });
        // The tasks that the engine makes where it has measured those speeds.
        const dealt = msmTrial(bases, instance, { threads: Math.round(TOTAL_SPEED / Math.min(...SPEEDS)) });
        const logs: TaskRecord[][] = [];
        const logged = (): Promise<number> => dealt().finally(() => logs.push(lastTasks(engine)));
        const times = await race(
          { one: () => msmTrial(one.bases, instance), dealt: () => logged },
          bench.rounds(15),
        );

        const typical = async (work: () => unknown): Promise<number> => {
          const samples: number[] = [];
          while (samples.length < 31) samples.push(await timed(work, () => undefined));
          return median(samples);
        };
        const messageMs = await typical(() => one.engine.memoryUsed());
        const copyMs = await typical(() => instance.scalars.slice());
        const ms = simulateMsm(logs, { messageMs, copyMs });
        const reached = (100 * numberIn(times.one)) / TOTAL_SPEED / ms;
        return {
          "One fast core": times.one,
          Tasks: String(stagesOf(logs[0])[2].length),
          "All eight": figure(ms, "ms"),
          "Of their summed speed": figure(reached, "%", atUsualSize(problem.size, { atLeast: 85 })),
        };
      }),
    );
  },
};
