import { hasCode, MsmError, messageOf } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import type { Launcher } from "../platform/platform.ts";
import { Crew } from "../pool/crew.ts";
import { connectInline, connectWorker } from "../pool/link.ts";
import { outOfMemory, Pool, toError } from "../pool/pool.ts";
import type { Remote } from "../pool/remote.ts";
import type { Backend, EngineOptions, Mode } from "../types.ts";
import { abortable, ignore, onAbort } from "../util/abort.ts";
import { describeSize, sum } from "../util/bytes.ts";
import { SELF_TEST_FAILED, type Started } from "../wasm/instance.ts";
import { INITIAL_MEMORY, memoryLimit, reserveMemory } from "../wasm/memory.ts";
import { isRefusal } from "../wasm/surface.ts";
import { type Assets, type Build, badWasm, loadModule, type Whereabouts, workerLocation } from "./assets.ts";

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
  #isOver = false;
  #file: Whereabouts;
  #script = "worker.js";

  constructor(assets: Assets, options: EngineOptions, choice: Choice) {
    this.#assets = assets;
    this.#options = options;
    this.#choice = choice;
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

  timedOut(milliseconds: number): MsmError {
    const cause = `no answer within ${Math.round(milliseconds)} ms (see timeoutMs)`;
    if (this.culprit === "file") return badWasm(this.#file, cause);
    this.culprit = "workers";
    return this.#badWorker(cause);
  }

  #giveUp(reason: unknown): void {
    this.#isOver = true;
    void this.#crew.end(reason);
  }

  async #start(signal: AbortSignal, notes: string[]): Promise<Pool> {
    const { mode, backend, threads, maxMemory } = this.#choice;
    const shardCount = mode === "sharded" ? threads : 1;
    const limit = memoryLimit(maxMemory / shardCount);
    if (limit < INITIAL_MEMORY) {
      this.culprit = "mode";
      throw outOfMemory(INITIAL_MEMORY * shardCount, maxMemory, "Raise maxMemory, or use fewer threads.");
    }

    // The workers boot while the module downloads.
    const hiring = this.#hire();
    hiring.catch(ignore);
    const module = await loadModule(() => this.#locate(), this.#file, signal);
    this.culprit = mode === "inline" ? "mode" : "workers";
    const members = await hiring;
    this.culprit = "mode";

    const shards = members.slice(0, shardCount);
    const started =
      mode === "shared"
        ? [await startShared(members, module, limit)]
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

  async #locate(): Promise<object | string> {
    const name = this.#file.where;
    const located = await this.#options.locateWasm?.(name);
    return located ?? platform.ownFile(this.#assets.wasm[this.build](), `wasm/${name}`);
  }

  async #hire(): Promise<Remote[]> {
    if (this.#choice.mode === "inline") return [this.#crew.hire(connectInline)];
    const { createWorker } = this.#options;
    if (createWorker) {
      this.#script = "the script of createWorker";
      return this.#hireWorkers(async () => createWorker);
    }
    const url = workerLocation(this.#assets, this.#options);
    this.#script = url.href;
    const [best, next] = platform.launchers(url);
    return this.#hireWorkers(best).catch((error) => {
      if (!next || !hasCode(error, "WORKER_FAILED") || this.#isOver) throw error;
      this.#crew = new Crew();
      return this.#hireWorkers(next);
    });
  }

  async #hireWorkers(launcher: Launcher): Promise<Remote[]> {
    const crew = this.#crew;
    const connect = connectWorker(await abortable(launcher(crew.signal), crew.signal));
    return Promise.all(
      Array.from({ length: this.#choice.threads }, async () => {
        const member = crew.hire(connect);
        if ((await member.run("build", [])) === MSM_WASM_BUILD) return member;
        throw new Error("it belongs to another release of msm-wasm");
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
    if (this.#choice.mode !== "inline") return this.#badWorker(cause);
    this.culprit = "file";
    return badWasm(this.#file, cause);
  }

  #badWorker(cause: string): MsmError {
    return new MsmError(
      "LOAD_FAILED",
      `Could not start a worker from ${this.#script}: ${cause}. ` +
        "Serve this release's worker.js there, or pass workerUrl or createWorker.",
    );
  }
}

/** The client makes the memory and starts every thread itself, so that no worker has to start another. */
async function startShared(members: Remote[], module: WebAssembly.Module, wanted: number): Promise<Started> {
  const [coordinator, ...helpers] = members;
  const { memory, limit } = reserveMemory(wanted, "shared");
  const started = await coordinator.run("start", [
    { module, sharedMemory: memory, limit, threads: members.length },
  ]);
  if (helpers.length > 0) {
    const receiver = await coordinator.run("openPool", [helpers.length]);
    await Promise.all(helpers.map((helper) => helper.run("attach", [module, memory])));
    for (const helper of helpers) helper.post("help", [receiver]);
    await coordinator.run("buildPool", []);
  }
  return started;
}
