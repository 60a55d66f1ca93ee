import { lastTasks, Schedule, type TaskRecord, threadsFor } from "msm-wasm/testing";
import { msmTrial, prepared } from "../scenario/ours.ts";
import { BLS12_377_G1, labels } from "../scenario/problems.ts";
import { race, timed, withCleanUp } from "../scenario/race.ts";
import { figure, median } from "../scenario/results.ts";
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

/** Tasks of equal cost do equal work, so each is given the least time of any such task in any run. */
function quietTimes(logs: TaskRecord[][]): { preparing: number; opening: Timed; windows: Timed[] } {
  const runs = logs.map(stagesOf);
  const least = (stage: number, { cost }: Timed): Timed => {
    const alike = runs.flatMap((stages) => stages[stage].filter((task) => task.cost === cost));
    return { cost, ms: Math.min(...alike.map(({ ms }) => ms)) };
  };
  return {
    preparing: Math.min(...runs.map(([tasks]) => totalMs(tasks))),
    opening: least(1, runs[0][1][0]),
    windows: runs[0][2].map((task) => least(2, task)),
  };
}

const totalMs = (tasks: Timed[]): number => tasks.reduce((sum, { ms }) => sum + ms, 0);

function simulateMsm(
  { preparing, opening, windows }: ReturnType<typeof quietTimes>,
  overheads: Overheads,
): number {
  const tasks = [...SPEEDS.map((_, shard) => ({ ...opening, shards: [shard] })), ...windows];
  return 2 * (overheads.copyMs + overheads.messageMs) + preparing / TOTAL_SPEED + simulate(tasks, overheads);
}

export const unequal: Suite = {
  summary: "Sharded mode on two fast cores and six at 40%, simulated from measured task times",
  runtimes: ["node"],
  async run(bench) {
    const problem = { ...BLS12_377_G1, size: bench.settings.smoke ? 12 : bench.sizes()[0] };
    await bench.measure("Two fast cores and six at 40%, simulated", labels(problem), () =>
      withCleanUp(async (defer) => {
        const { engine, bases, instance } = await prepared(problem, defer, { mode: "sharded", threads: 2 });
        const logs: Record<string, TaskRecord[][]> = { one: [], eight: [] };
        const planned = (name: string, threads: number) => () => () =>
          msmTrial(bases, instance, { threads })().finally(() => logs[name].push(lastTasks(engine)));
        await race({ one: planned("one", 1), eight: planned("eight", threadsFor(SPEEDS)) }, bench.rounds(15));
        const [one, eight] = [quietTimes(logs.one), quietTimes(logs.eight)];

        const typical = async (work: () => unknown): Promise<number> => {
          const samples: number[] = [];
          while (samples.length < 31) samples.push(await timed(work, () => undefined));
          return median(samples);
        };
        const messageMs = await typical(() => engine.memoryUsed());
        const copyMs = await typical(() => instance.scalars.slice());
        const ms = simulateMsm(eight, { messageMs, copyMs });
        const alone = one.preparing + totalMs(one.windows);
        const reached = (100 * alone) / TOTAL_SPEED / ms;
        return {
          "One fast core": figure(alone, "ms"),
          Tasks: String(eight.windows.length),
          "All eight": figure(ms, "ms"),
          "Of their summed speed": figure(reached, "%", atUsualSize(problem.size, { atLeast: 85 })),
        };
      }),
    );
  },
};
