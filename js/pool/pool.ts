import type { MsmError } from "../errors.ts";
import type { EngineInfo } from "../types.ts";
import { MIB } from "../util/bytes.ts";
import { split } from "../util/progress.ts";
import type { Description } from "../wasm/reports.ts";
import { isRefusal, type Refusal } from "../wasm/surface.ts";
import type { Arguments, Command, Result } from "../worker/commands.ts";
import type { Crew } from "./crew.ts";
import { Deal } from "./deal.ts";
import { faultAt, toError } from "./errors.ts";
import type { Remote, RunOptions } from "./remote.ts";

/** Bounds what a load holds beside the bases, and the time of one copy on the caller's thread. */
const MAX_CHUNK_BYTES = 4 * MIB;

/** Turns the failures of one command, by shard, into the error to throw. */
export type Blame = (refusals: Map<number, Refusal>) => MsmError | Promise<MsmError>;

/**
 * The shards of an engine. The driver knows no modes: `"inline"` is one shard on this thread,
 * `"shared"` is one shard with many threads, and `"sharded"` is many shards with one each.
 */
export class Pool {
  readonly crew: Crew;
  readonly shards: readonly Remote[];
  readonly deal: Deal;
  readonly description: Description;
  readonly info: EngineInfo;
  /** r, the order of the groups. */
  readonly order: bigint;
  #nextId = 1;

  constructor(crew: Crew, shards: readonly Remote[], description: Description, info: EngineInfo) {
    this.crew = crew;
    this.shards = shards;
    this.deal = new Deal(shards.length);
    this.description = description;
    this.info = info;
    this.order = BigInt(description.order);
  }

  /** Names a wasm object. Never reused, so a stale handle cannot reach newer data. */
  newId(): number {
    return this.#nextId++;
  }

  /** How many records of `size` bytes to move at a time: about 1 MiB a thread, if memory allows. */
  chunkLength(size: number): number {
    const bytes = Math.min(this.info.threads * MIB, MAX_CHUNK_BYTES, this.info.maxMemory / 32);
    return Math.ceil(bytes / size);
  }

  /** Runs a command on the first shard alone. */
  async ask<C extends Command>(command: C, args: Arguments<C>, options?: RunOptions): Promise<Result<C>> {
    try {
      return await this.shards[0].run(command, args, options);
    } catch (thrown) {
      throw isRefusal(thrown) ? toError(thrown) : thrown;
    }
  }

  /** Runs a command on every shard, and waits for all even if one refuses, to find the first fault. */
  async all<C extends Command>(
    command: C,
    args: (shard: number) => Arguments<C>,
    options: RunOptions = {},
    blame: Blame = (refusals) => this.firstFault(refusals),
  ): Promise<Result<C>[]> {
    const { results, refusals } = await this.settle(command, args, options);
    if (refusals.size > 0) throw await blame(refusals);
    return results;
  }

  /** As `all`, but returns the refusals. A shard without arguments is left out. */
  async settle<C extends Command>(
    command: C,
    args: (shard: number) => Arguments<C> | undefined,
    { signal, report }: RunOptions,
  ): Promise<{ results: Result<C>[]; refusals: Map<number, Refusal> }> {
    const results: Result<C>[] = [];
    const refusals = new Map<number, Refusal>();
    const reports = report && split(report, Array(this.shards.length).fill(1));
    await Promise.all(
      this.shards.map(async (remote, shard) => {
        const given = args(shard);
        if (!given) return;
        try {
          results[shard] = await remote.run(command, given, { signal, report: reports?.[shard] });
          reports?.[shard](1);
        } catch (thrown) {
          if (!isRefusal(thrown)) throw thrown;
          refusals.set(shard, thrown);
        }
      }),
    );
    return { results, refusals };
  }

  /** The error about the earliest point, with that one's index in the caller's input. */
  firstFault(
    refusals: Map<number, Refusal>,
    subject = (index: number): string => `Point ${index}`,
  ): MsmError {
    const faults = [...refusals].flatMap(([shard, refusal]) =>
      refusal.index === undefined ? [] : [{ refusal, index: this.deal.wholeIndex(shard, refusal.index) }],
    );
    const [first] = faults.sort((a, b) => a.index - b.index);
    return first
      ? faultAt(subject(first.index), first.index, first.refusal)
      : toError([...refusals.values()][0]);
  }

  free(id: number): void {
    for (const shard of this.shards) shard.post("free", [id]);
  }
}
