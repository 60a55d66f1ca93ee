import { MsmError } from "../errors.ts";
import { BUILDS } from "../manifest.ts";
import { platform } from "../platform/current.browser.ts";
import type { Pool } from "../pool/pool.ts";
import type { Backend, EngineOptions, Features, Mode } from "../types.ts";
import { GIB } from "../util/bytes.ts";
import { MEMORY_FOR_A_THREAD } from "../wasm/memory.ts";
import { widensVectorsSlowly } from "../wasm/widening.ts";
import { type Assets, cannotCompile } from "./assets.ts";
import { Attempt } from "./attempt.ts";
import { BACKEND_RANKING, checkHost, detectFeatures } from "./features.ts";
import { TimeLimit } from "./limit.ts";
import { canCompileWasm } from "./probe.ts";

export const MODE_RANKING: readonly Mode[] = ["shared", "sharded", "inline"];

const BY_LANE_NOTE =
  'The "simd" backend multiplies lane by lane, since this JavaScriptCore compiles widening vector products ' +
  "badly. Those of 2025 and later are about twice as fast.";

const DEFAULT_THREAD_CAP = 16;

/** Starts the best mode and backend that the options allow and that work here. */
export async function startPool(assets: Assets, options: EngineOptions): Promise<Pool> {
  const { signal } = options;
  checkHost();
  signal?.throwIfAborted();
  const features = await detectFeatures();
  if (!canCompileWasm()) {
    if (!options.locateWasm) throw cannotCompile("locateWasm");
    // No probe runs here, so the host's own modules and their known-answer test decide.
    Object.assign(features, { simd: true, fma: true });
  }
  features.workers ||= options.createWorker !== undefined;
  const notes: string[] = [];
  const backends = choose("backend", options.backend, BACKEND_RANKING, notes, (backend) =>
    backendObstacle(backend, features),
  );
  if (backends[0] === "simd" && widensVectorsSlowly()) notes.push(BY_LANE_NOTE);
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

/** What is left of `ranking`. A named choice is used or refused; `"auto"` notes what it passes over. */
function choose<T extends string>(
  option: string,
  asked: T | "auto" | undefined,
  ranking: readonly T[],
  notes: string[],
  obstacle: (candidate: T) => string | undefined,
): T[] {
  const isAuto = asked === undefined || asked === "auto";
  return (isAuto ? ranking : [asked]).filter((candidate) => {
    const reason = obstacle(candidate);
    if (!reason) return true;
    const message = `The "${candidate}" ${option} is not available: ${reason}.`;
    if (!isAuto) throw unsupported(`${message} Leave ${option} out to get the best that is.`);
    notes.push(message);
    return false;
  });
}

function backendObstacle(backend: Backend, { simd, fma }: Features): string | undefined {
  if (backend === "fma" && !fma) {
    return "it needs relaxed SIMD with a fused multiply-add, as in Chrome, Firefox and Node 22 or later";
  }
  if (backend === "simd" && !simd) return "it needs WebAssembly SIMD, which Safari has from 16.4";
  return undefined;
}

function modeObstacle(mode: Mode, features: Features, backends: Backend[]): string | undefined {
  if (mode === "inline") return undefined;
  if (!features.workers) return "workers cannot be started here. Run in a page, or pass createWorker";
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

function unsupported(message: string): MsmError {
  return new MsmError("UNSUPPORTED", message);
}
