import { hasCode } from "../errors.ts";
import { toError } from "../pool/errors.ts";
import type { Pool } from "../pool/pool.ts";
import type { CallOptions } from "../types.ts";
import { isRefusal, isShortage } from "../wasm/surface.ts";
import { Cache } from "./cache.ts";
import { Job, type Resources } from "./job.ts";
import { Line } from "./line.ts";
import { TaskQueue } from "./queue.ts";
import { explainShortage } from "./shortage.ts";

/** Runs an engine's jobs. It knows nothing of what they compute. */
export class Runner implements Resources {
  readonly pool: Pool;
  readonly queue: TaskQueue;
  readonly cache: Cache;
  readonly line = new Line();

  constructor(pool: Pool, cacheBytes?: number) {
    this.pool = pool;
    this.queue = new TaskQueue(pool);
    this.cache = new Cache(pool, cacheBytes);
  }

  /**
   * Runs `work` after the jobs started earlier, so that one at a time holds working memory. Nothing else
   * rests on this order, since each shard runs its commands one by one. `secrets` were made for the job.
   */
  async run<T>(
    options: CallOptions,
    work: (job: Job) => Promise<T>,
    secrets: readonly Uint8Array[] = [],
  ): Promise<T> {
    const job = new Job(this, options);
    for (const secret of secrets) job.secret(secret);
    try {
      await job.start();
      this.queue.log.length = 0;
      const result = await work(job);
      job.succeed();
      return result;
    } catch (thrown) {
      throw thrown === job.signal.reason ? thrown : this.#explain(thrown, job);
    } finally {
      job.end();
    }
  }

  free(id: number): void {
    this.cache.drop(id);
    this.pool.free(id);
  }

  #explain(thrown: unknown, job: Job): unknown {
    const { info, shards } = this.pool;
    const refusal = hasCode(thrown, "OUT_OF_MEMORY") ? thrown.cause : thrown;
    if (isShortage(refusal)) return explainShortage(refusal, job.neededBytes, info, shards.length);
    return isRefusal(thrown) ? toError(thrown) : thrown;
  }
}
