import type { MsmError } from "../errors.ts";
import { BUILDS } from "../manifest.ts";
import { platform } from "../platform/current.browser.ts";
import type { Pool } from "../pool/pool.ts";
import type { Backend, EngineOptions, Features, Mode } from "../types.ts";
import { GIB } from "../util/bytes.ts";
import { MEMORY_FOR_A_THREAD } from "../wasm/memory.ts";
import type { Assets } from "./assets.ts";
import { Attempt } from "./attempt.ts";
import { choose, DEFAULT_THREAD_CAP, NO_WORKERS, survey } from "./choose.ts";
import { TimeLimit } from "./limit.ts";

export const MODE_RANKING: readonly Mode[] = ["shared", "sharded", "inline"];

/** Starts the best mode and backend that the options allow and that work here. */
export async function startPool(assets: Assets, options: EngineOptions): Promise<Pool> {
  const { signal } = options;
  const notes: string[] = [];
  const { features, backends } = await survey(options, notes);
  const modes = choose("mode", options.mode, MODE_RANKING, notes, (mode) =>
    modeObstacle(mode, features, backends),
  );
  const maxMemory = options.maxMemory ?? (platform.isHandheld() ? GIB : 4 * GIB);
  const affordable = Math.max(1, Math.floor(maxMemory / MEMORY_FOR_A_THREAD));
  const threads = options.threads ?? Math.min(features.cores, DEFAULT_THREAD_CAP, affordable);

  let attempts = modes.flatMap((mode) =>
    backends
      .filter((backend) => mode !== "shared" || hasSharedBuild(backend))
      .map((backend) => {
        const choice = { mode, backend, maxMemory, threads: mode === "inline" ? 1 : threads };
        return { ...choice, attempt: new Attempt(assets, options, choice) };
      }),
  );
  const limit = new TimeLimit(options.timeoutMs);
  let firstFailure: MsmError | undefined;
  for (;;) {
    const { mode, backend, attempt } = attempts[0];
    // Whatever stays silent must leave time for the fallbacks.
    const share = mode === modes.at(-1) ? 1 : 1 / 2;
    try {
      const run = (bounded: AbortSignal): Promise<Pool> => attempt.run(bounded, notes);
      return await limit.run(share, signal, (cause) => attempt.timedOut(cause), run);
    } catch (error) {
      signal?.throwIfAborted();
      firstFailure ??= error as MsmError;
      notes.push(`Mode "${mode}" on backend "${backend}" did not start. ${(error as MsmError).message}`);
      attempts = attempts.filter((other) => {
        if (attempt.culprit === "file") return other.attempt.build !== attempt.build;
        return attempt.culprit === "mode"
          ? other.mode !== mode
          : other.mode === "inline" && other.mode !== mode;
      });
      // A bad worker script is only the final cause when nothing else was tried.
      if (attempt.culprit === "workers" && attempts.length > 0) firstFailure = undefined;
      if (attempts.length === 0 || limit.isOver) throw firstFailure ?? error;
    }
  }
}

function modeObstacle(mode: Mode, features: Features, backends: Backend[]): string | undefined {
  if (mode === "inline") return undefined;
  if (!features.workers) return NO_WORKERS;
  if (mode === "sharded") return undefined;
  if (!features.sharedMemory) {
    return (
      "there is no SharedArrayBuffer. Serve the page with Cross-Origin-Opener-Policy: same-origin and " +
      "Cross-Origin-Embedder-Policy: require-corp, or for Chrome with Document-Isolation-Policy; " +
      "Android WebView lacks it even then"
    );
  }
  return hasSharedBuild(backends[0]) ? undefined : `the "${backends[0]}" backend has no shared build`;
}

function hasSharedBuild(backend: Backend): boolean {
  return BUILDS.some((build) => build === `${backend}.shared`);
}
