import { MsmError } from "../errors.ts";
import type { EngineInfo } from "../types.ts";
import { describeSize, MIB } from "../util/bytes.ts";
import { split } from "../util/progress.ts";
import type { Description } from "../wasm/reports.ts";
import { isRefusal, type Refusal } from "../wasm/surface.ts";
import type { Arguments, Command, Result } from "../worker/protocol.ts";
import type { Crew } from "./crew.ts";
import { Layout } from "./layout.ts";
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
  readonly layout: Layout;
  readonly description: Description;
  readonly info: EngineInfo;
  #nextId = 1;

  constructor(crew: Crew, shards: readonly Remote[], description: Description, info: EngineInfo) {
    this.crew = crew;
    this.shards = shards;
    this.layout = new Layout(shards.length);
    this.description = description;
    this.info = info;
  }

  /** Names bases or a hasher. Never reused, so a stale handle cannot reach newer data. */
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

  /** The error about the earliest point or scalar, with that one's index in the caller's input. */
  firstFault(
    refusals: Map<number, Refusal>,
    toWhole = (shard: number, index: number, _input: number): number => this.layout.wholeIndex(shard, index),
    subject = (index: number, _input: number): string => `Point ${index}`,
  ): MsmError {
    const faults = [...refusals].flatMap(([shard, { index, input = 0, code, message }]) =>
      index === undefined ? [] : [{ code, message, input, index: toWhole(shard, index, input) }],
    );
    const [first] = faults.sort((a, b) => a.input - b.input || a.index - b.index);
    if (!first) return toError([...refusals.values()][0], this.shards.length);
    const { code, message, index, input } = first;
    return new MsmError(code, sentence(`${subject(index, input)} ${message}`), { index });
  }

  free(id: number): void {
    for (const shard of this.shards) shard.post("freeBases", [id]);
  }

  /** Runs `fill`, which creates bases under `id`, and frees them if it fails. */
  async withNewBases<T>(fill: (id: number) => Promise<T>): Promise<T> {
    const id = this.newId();
    try {
      return await fill(id);
    } catch (error) {
      this.free(id);
      throw error;
    }
  }
}

/** Shards have equal parts of the work and of the memory, so one's figures scale to the whole. */
export function toError({ code, message, needed, allowed }: Refusal, shards = 1): MsmError {
  if (needed === undefined || allowed === undefined) return new MsmError(code, sentence(message));
  return outOfMemory(needed * shards, allowed * shards);
}

export function outOfMemory(needed: number, allowed: number, fix = DEFAULT_FIX): MsmError {
  const message = `This needs ${describeSize(needed)} of memory, and ${describeSize(allowed)} are allowed. ${fix}`;
  return new MsmError("OUT_OF_MEMORY", message, { needed, allowed });
}

const DEFAULT_FIX = "Raise maxMemory, dispose of other bases, or split the input.";

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}
