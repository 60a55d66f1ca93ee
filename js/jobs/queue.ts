import type { Pool } from "../pool/pool.ts";
import { type Placeable, Schedule, type TaskRecord } from "./schedule.ts";

export interface QueuedTask<T> extends Placeable {
  run(shard: number): Promise<T>;
}

/** The log is for tests and benchmarks, which look at one MSM. */
const LOG_LENGTH = 256;

/** The tasks that are ready to run. Shards take them as they come free. */
export class TaskQueue {
  readonly log: TaskRecord[] = [];
  #pool: Pool;
  #schedule: Schedule<QueuedTask<void>>;
  #batches = 0;

  constructor(pool: Pool) {
    this.#pool = pool;
    this.#schedule = new Schedule(pool.shards.length);
  }

  /** As parts of the fastest shard's. */
  get speeds(): readonly number[] {
    return this.#schedule.speeds;
  }

  /** Runs tasks of one kind, and learns from their times how fast the shards are. */
  runAll<T>(tasks: readonly QueuedTask<T>[]): Promise<T>[] {
    const batch = this.#batches++;
    const samples = this.#pool.shards.map(() => ({ cost: 0, ms: 0 }));
    const timed = async ({ cost, shards, run }: QueuedTask<T>, shard: number): Promise<T> => {
      const remote = this.#pool.shards[shard];
      const before = remote.busyMs;
      const result = await run(shard);
      const ms = remote.busyMs - before;
      samples[shard].cost += cost;
      samples[shard].ms += ms;
      if (this.log.push({ batch, cost, shards, shard, ms }) > LOG_LENGTH) this.log.shift();
      return result;
    };
    const results = tasks.map(
      (task) =>
        new Promise<T>((resolve, reject) => {
          this.#schedule.add({ ...task, run: (shard) => timed(task, shard).then(resolve, reject) });
        }),
    );
    void Promise.allSettled(results).then(() => this.#schedule.learn(samples));
    this.#dispatch();
    return results;
  }

  #dispatch(): void {
    for (const { task, shard } of this.#schedule.next()) {
      void task.run(shard).then(() => {
        this.#schedule.finished(shard);
        this.#dispatch();
      });
    }
  }
}
