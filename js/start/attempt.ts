import { hasCode, MsmError, messageOf } from "../errors.ts";
import type { Build } from "../manifest.ts";
import { Crew } from "../pool/crew.ts";
import { outOfMemory, toError } from "../pool/errors.ts";
import { connectInline } from "../pool/inline.ts";
import { type Connect, connectWorker } from "../pool/link.ts";
import { Pool } from "../pool/pool.ts";
import type { Remote } from "../pool/remote.ts";
import type { Backend, EngineOptions, Mode } from "../types.ts";
import { ignore, onAbort } from "../util/abort.ts";
import { describeSize, sum } from "../util/bytes.ts";
import { SELF_TEST_FAILED } from "../wasm/instance.ts";
import { leastMemory, memoryLimit } from "../wasm/memory.ts";
import { isRefusal } from "../wasm/surface.ts";
import { type Assets, badWasm, loadOwnModule, type Whereabouts } from "./assets.ts";
import { checkBuild, WorkerScript } from "./launch.ts";
import { startShared } from "./shared.ts";

export interface Choice {
  mode: Mode;
  backend: Backend;
  threads: number;
  maxMemory: number;
}

/** What a failed attempt rules out: its wasm file, its mode, or every mode that has workers. */
export type Culprit = "file" | "mode" | "workers";

/** One try at starting a pool in a given mode on a given backend. */
export class Attempt {
  /** What to blame, should the attempt fail or run out of time now. */
  culprit: Culprit = "file";
  readonly build: Build;
  #assets: Assets;
  #options: EngineOptions;
  #choice: Choice;
  #crew = new Crew();
  /** Aborts when the attempt has failed. */
  #failing = new AbortController();
  #file: Whereabouts;
  #script: WorkerScript;

  constructor(assets: Assets, options: EngineOptions, choice: Choice) {
    this.#assets = assets;
    this.#options = options;
    this.#choice = choice;
    this.#script = new WorkerScript(assets, options);
    this.build = `${choice.backend}.${choice.mode === "shared" ? "shared" : "unshared"}` as Build;
    this.#file = { where: `${assets.curve}.${this.build}.wasm` };
  }

  /** Leaves no worker behind if it fails. */
  async run(signal: AbortSignal, notes: string[]): Promise<Pool> {
    const unsubscribe = onAbort(signal, () => this.#giveUp(signal.reason));
    try {
      return await this.#start(signal, notes);
    } catch (thrown) {
      this.#giveUp(thrown);
      throw signal.aborted ? signal.reason : this.#explain(thrown);
    } finally {
      unsubscribe();
    }
  }

  timedOut(cause: string): MsmError {
    if (this.culprit === "file") return badWasm(this.#file, cause);
    this.culprit = "workers";
    return this.#script.failure(cause);
  }

  #giveUp(reason: unknown): void {
    this.#failing.abort(reason);
    void this.#crew.end(reason);
  }

  async #start(signal: AbortSignal, notes: string[]): Promise<Pool> {
    const { mode, backend, threads, maxMemory } = this.#choice;
    const shardCount = mode === "sharded" ? threads : 1;
    const limit = memoryLimit(maxMemory / shardCount);
    const least = leastMemory(threads / shardCount);
    if (limit < least) {
      this.culprit = "mode";
      throw outOfMemory(least * shardCount, maxMemory, "Raise maxMemory, or use fewer threads.");
    }

    // The workers boot while the module downloads.
    const hiring = this.#hire();
    hiring.catch(ignore);
    const module = await loadOwnModule(this.#assets.wasm[this.build], this.#options, this.#file, signal);
    this.culprit = mode === "inline" ? "mode" : "workers";
    const members = await hiring;
    this.culprit = "mode";

    const shards = members.slice(0, shardCount);
    const started =
      mode === "shared"
        ? [await startShared(this.#crew, members, module, limit)]
        : await Promise.all(shards.map((shard) => shard.run("start", [{ module, limit, threads: 1 }])));
    const { description } = started[0];
    const { curve } = this.#assets;
    if (description.curve !== curve || description.backend !== backend) {
      this.culprit = "file";
      throw badWasm(this.#file, `it holds ${description.curve} on the ${description.backend} backend`);
    }
    const granted = sum(started.map((shard) => shard.limit));
    if (granted < limit * shardCount) {
      notes.push(`The platform refused a larger memory, so maxMemory is ${describeSize(granted)}.`);
    }
    const info = Object.freeze({ curve, backend, mode, threads, maxMemory: granted, notes });
    return new Pool(this.#crew, shards, description, info);
  }

  async #hire(): Promise<Remote[]> {
    if (this.#choice.mode === "inline") return [this.#crew.hire(connectInline)];
    return this.#script.launch(this.#failing.signal, (create) => this.#hireWorkers(connectWorker(create)));
  }

  async #hireWorkers(connect: Connect): Promise<Remote[]> {
    this.#failing.signal.throwIfAborted();
    // The crew of an earlier launcher has ended with its failure.
    const crew = new Crew();
    this.#crew = crew;
    return Promise.all(
      Array.from({ length: this.#choice.threads }, async () => {
        const member = crew.hire(connect);
        checkBuild(await member.run("build", []));
        return member;
      }),
    );
  }

  #explain(thrown: unknown): MsmError {
    if (isRefusal(thrown)) {
      if (thrown.code === "BAD_FILE") {
        this.culprit = "file";
        return badWasm(this.#file, `it does not fit this release (${thrown.message})`);
      }
      if (thrown.message === SELF_TEST_FAILED) this.culprit = "file";
      return toError(thrown);
    }
    if (thrown instanceof MsmError && !hasCode(thrown, "WORKER_FAILED")) return thrown;
    const cause = messageOf(hasCode(thrown, "WORKER_FAILED") ? thrown.cause : thrown);
    if (this.#choice.mode !== "inline") return this.#script.failure(cause);
    this.culprit = "file";
    return badWasm(this.#file, cause);
  }
}
