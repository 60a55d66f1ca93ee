/** Which shard takes which task. It reads no clock, so that the benchmark can run it on simulated cores. */

/** A shard is believed to have at least this much of the fastest one's speed, so it still gets to show it. */
const SLOWEST = 1 / 8;
/** Shorter work measures the system's scheduler more than the core. */
const SHORTEST_SAMPLE_MS = 4;
/** Further ahead, the order of the tasks makes no difference to when the last one ends. */
const LOOK_AHEAD = 256;

export interface Placeable {
  /** About its nanoseconds on a desktop core. */
  cost: number;
  /** The shards that have what it needs. Default: all. */
  shards?: readonly number[] | undefined;
}

/** A task that has run. Tasks that were submitted together have the same `batch`. */
export interface TaskRecord extends Placeable {
  batch: number;
  shard: number;
  ms: number;
}

/** What one shard did of some tasks whose costs can be compared. */
export interface Sample {
  cost: number;
  ms: number;
}

/** How many equal threads to cut work for. Tasks must suit the slowest shard, so that is the unit. */
export function threadsFor(speeds: readonly number[]): number {
  return Math.round(speeds.reduce((sum, speed) => sum + speed) / Math.min(...speeds));
}

export class Schedule<T extends Placeable> {
  /** As parts of the fastest shard's. */
  readonly speeds: number[];
  #waiting: T[] = [];
  /** When each shard should be done with its task, in units of cost. An idle one has none. */
  #ends: (number | undefined)[];
  #now = 0;

  constructor(shards: number) {
    this.speeds = Array(shards).fill(1);
    this.#ends = Array(shards).fill(undefined);
  }

  add(task: T): void {
    this.#waiting.push(task);
  }

  finished(shard: number): void {
    this.#now = Math.max(this.#now, this.#ends[shard] ?? 0);
    this.#ends[shard] = undefined;
  }

  /**
   * The tasks to start now. Each waiting task is pencilled in, in order, with the shard that would end it
   * first, and an idle shard starts the first of its own. So a shard takes its tasks in order, and a slow
   * one stays idle rather than hold up the end.
   */
  next(): { task: T; shard: number }[] {
    const free = this.#ends.map((end = 0) => Math.max(end, this.#now));
    const everyShard = [...free.keys()];
    const starts: { task: T; shard: number }[] = [];
    for (const task of this.#waiting.slice(0, LOOK_AHEAD)) {
      if (!this.#ends.includes(undefined)) break;
      const endOn = (shard: number): number => free[shard] + task.cost / this.speeds[shard];
      // A busy shard that is overdue has no claim on a tie.
      const rank = (shard: number): number => endOn(shard) + (this.#ends[shard] === undefined ? 0 : 1);
      const shard = (task.shards ?? everyShard).reduce((best, other) =>
        rank(other) < rank(best) ? other : best,
      );
      free[shard] = endOn(shard);
      if (this.#ends[shard] !== undefined) continue;
      this.#ends[shard] = free[shard];
      this.#waiting.splice(this.#waiting.indexOf(task), 1);
      starts.push({ task, shard });
    }
    return starts;
  }

  /** Moves the speeds halfway to what `samples` show. Shards without one keep their place among the rest. */
  learn(samples: readonly Sample[]): void {
    const { speeds } = this;
    const measured = [...samples.keys()].filter((shard) => samples[shard].ms >= SHORTEST_SAMPLE_MS);
    const rate = (shard: number): number => samples[shard].cost / samples[shard].ms;
    const total = (value: (shard: number) => number): number =>
      measured.reduce((sum, shard) => sum + value(shard), 0);
    const scale = total((shard) => speeds[shard]) / total(rate);
    if (!Number.isFinite(scale)) return;
    for (const shard of measured) speeds[shard] = Math.sqrt(speeds[shard] * scale * rate(shard));
    const fastest = Math.max(...speeds);
    speeds.forEach((speed, shard) => {
      speeds[shard] = Math.max(speed / fastest, SLOWEST);
    });
  }
}
