import type { Pool } from "../pool/pool.ts";
import type { CallOptions } from "../types.ts";
import { abortable, ignore, onAbort } from "../util/abort.ts";
import { wipe } from "../util/bytes.ts";
import { Progress, type Report, split } from "../util/progress.ts";
import { type Arguments, COMMANDS, type Command, type Result } from "../worker/commands.ts";
import type { Cache } from "./cache.ts";
import type { Line, Place } from "./line.ts";
import type { TaskQueue } from "./queue.ts";
import type { Placeable } from "./schedule.ts";

/** How long a job may keep the others waiting while its source is silent. */
const PATIENCE_MS = 50;
const ENDED = "The call has ended.";

/** What the jobs of one engine share. */
export interface Resources {
  readonly pool: Pool;
  readonly queue: TaskQueue;
  readonly cache: Cache;
  /** Jobs take turns, so that one at a time holds working memory. */
  readonly line: Line;
  /** Frees a wasm object on every shard, with what is cached for it. */
  free(id: number): void;
}

/** The shard that has taken a task. Its commands reject with the instance's `Refusal`, as it was thrown. */
export interface Shard {
  readonly index: number;
  run<C extends Command>(command: C, args: Arguments<C>): Promise<Result<C>>;
}

/** Work for one shard. One that depends on another's result is submitted once that has been awaited. */
export interface Task<T> extends Placeable {
  run(shard: Shard): Promise<T>;
}

/** One public call in progress. However it ends, its tasks stop, its objects are freed and its secrets wiped. */
export class Job {
  readonly resources: Resources;
  /** Aborts with the caller's signal, with the engine's end, or with what `onProgress` threw. */
  readonly signal: AbortSignal;
  readonly report: Report;
  readonly describe: Progress["describe"];
  /** What the job has said that it needs on each shard. */
  neededBytes = 0;
  #controller = new AbortController();
  #unsubscribe: (() => void)[];
  #place: Place | undefined;
  #progress: Progress;
  #hasEnded = false;
  #secrets = new Set<Uint8Array>();
  #deliveries = new Set<Uint8Array>();
  #objects = new Set<number>();
  #results = new Set<number>();

  constructor(resources: Resources, { signal, onProgress }: CallOptions) {
    const controller = this.#controller;
    this.resources = resources;
    this.signal = controller.signal;
    this.#unsubscribe = [signal, resources.pool.crew.signal].map((cause) =>
      onAbort(cause, () => controller.abort(cause?.reason)),
    );
    this.#progress = new Progress(onProgress, controller);
    ({ report: this.report, describe: this.describe } = this.#progress);
  }

  /** Queues tasks of one kind. `report` gets their progress together. */
  submit<T>(tasks: readonly Task<T>[], report: Report = ignore): Promise<T>[] {
    const reports = split(
      report,
      tasks.map(({ cost }) => cost + 1),
    );
    const start = async (position: number, index: number): Promise<T> => {
      this.signal.throwIfAborted();
      const result = await tasks[position].run(this.#shard(index, reports[position]));
      reports[position](1);
      return result;
    };
    return this.resources.queue.runAll(
      tasks.map((task, position) => ({ ...task, run: (index) => start(position, index) })),
    );
  }

  /** Has `bytes` wiped when the job ends, or before that by `discard`. */
  secret<B extends Uint8Array>(bytes: B): B {
    // A result can arrive just after the end.
    if (this.#hasEnded) wipe(bytes);
    else this.#secrets.add(bytes);
    return bytes;
  }

  discard(secret: Uint8Array): void {
    wipe(secret);
    this.#secrets.delete(secret);
  }

  /** Leaves a secret for the caller, unwiped, provided that the job succeeds. */
  deliver<B extends Uint8Array>(secret: B): B {
    this.#deliveries.add(secret);
    return secret;
  }

  /** The id for a wasm object, which is freed with the job, or before that by `free`. */
  newObject(): number {
    const id = this.resources.pool.newId();
    this.#objects.add(id);
    return id;
  }

  /** Lets an object outlive the job, provided that the job succeeds. */
  keep(id: number): void {
    this.#results.add(id);
  }

  /** Gives an object to another owner, whatever becomes of the job. */
  handOver(id: number): void {
    this.#objects.delete(id);
  }

  free(id: number): void {
    this.#objects.delete(id);
    this.resources.free(id);
  }

  /** Says that the job will take `bytes` more on each shard, so that a refusal can ask for enough. */
  declareNeed(bytes: number): void {
    this.neededBytes += bytes;
  }

  /** Has cached objects make way for `bytes` on each shard. */
  makeRoom(bytes: number): Promise<void> {
    return this.resources.cache.makeRoom(bytes, this.signal);
  }

  /** Waits for the jobs started earlier. */
  async start(): Promise<void> {
    await this.#takeTurn();
    this.#progress.start();
  }

  /** Waits for input. If that takes long, later jobs go ahead, and this one then waits for them. */
  async awaitInput<T>(input: Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.#leaveLine(), PATIENCE_MS);
    const value = await abortable(input, this.signal).finally(() => clearTimeout(timer));
    await this.#takeTurn();
    return value;
  }

  /** The last moment at which the job can still fail. */
  succeed(): void {
    this.#progress.finish();
    for (const id of this.#results) this.handOver(id);
    for (const secret of this.#deliveries) this.#secrets.delete(secret);
  }

  /** Also stops whatever a failed job had started and no longer waits for, such as a read. */
  end(): void {
    this.#hasEnded = true;
    this.#controller.abort(ENDED);
    for (const secret of this.#secrets) this.discard(secret);
    for (const id of this.#objects) this.free(id);
    this.#leaveLine();
    for (const unsubscribe of this.#unsubscribe) unsubscribe();
  }

  async #takeTurn(): Promise<void> {
    this.signal.throwIfAborted();
    this.#place ??= this.resources.line.join();
    await abortable(this.#place.turn, this.signal);
  }

  #leaveLine(): void {
    this.#place?.leave();
    this.#place = undefined;
  }

  #shard(index: number, report: Report): Shard {
    const remote = this.resources.pool.shards[index];
    return {
      index,
      run: async (command, args) => {
        const result = await remote.run(command, args, { signal: this.signal, report });
        if (COMMANDS[command].hasSecretResult) this.secret(result as Uint8Array);
        return result;
      },
    };
  }
}
