import { hasCode, MsmError } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import type { Launcher } from "../platform/platform.ts";
import type { EngineOptions, WorkerLike } from "../types.ts";
import { abortable } from "../util/abort.ts";
import type { Assets } from "./assets.ts";

/** The package's worker script, wherever the options say that it is. */
export class WorkerScript {
  #assets: Pick<Assets, "worker">;
  #options: EngineOptions;
  #where = "worker.js";

  constructor(assets: Pick<Assets, "worker">, options: EngineOptions) {
    this.#assets = assets;
    this.#options = options;
  }

  /** Gives `use` a way to start workers. If it rejects with `WORKER_FAILED`, it gets the next best. */
  async launch<T>(signal: AbortSignal, use: (create: () => WorkerLike) => Promise<T>): Promise<T> {
    const [best, next] = this.#launchers();
    const tryWith = async (launcher: Launcher): Promise<T> => use(await abortable(launcher(signal), signal));
    return tryWith(best).catch((error) => {
      if (!next || !hasCode(error, "WORKER_FAILED") || signal.aborted) throw error;
      return tryWith(next);
    });
  }

  failure(cause: string): MsmError {
    return new MsmError(
      "LOAD_FAILED",
      `Could not start a worker from ${this.#where}: ${cause}. ` +
        "Serve this release's worker.js there, or pass workerUrl or createWorker.",
    );
  }

  #launchers(): Launcher[] {
    const { createWorker, workerUrl } = this.#options;
    if (createWorker) {
      this.#where = "the script of createWorker";
      return [async () => createWorker];
    }
    const url =
      workerUrl === undefined
        ? platform.ownFile(this.#assets.worker(), "worker.js")
        : platform.resolve(typeof workerUrl === "string" ? workerUrl : workerUrl.href);
    this.#where = url.href;
    return platform.launchers(url);
  }
}

/** A client works only with the worker script of its own build. */
export function checkBuild(build: unknown): void {
  if (build !== MSM_WASM_BUILD) throw new Error("it belongs to another release of msm-wasm");
}
