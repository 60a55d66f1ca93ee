import { MsmError } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import type { Pool } from "../pool/pool.ts";
import type { Backend, EngineOptions, Features, Mode } from "../types.ts";
import { withTimeout } from "../util/abort.ts";
import { GIB, MIB } from "../util/bytes.ts";
import type { Assets } from "./assets.ts";
import { Attempt } from "./attempt.ts";
import { BACKEND_RANKING, canCompileWasm, detectFeatures } from "./features.ts";

export const MODE_RANKING: readonly Mode[] = ["shared", "sharded", "inline"];

const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_THREAD_CAP = 16;
/** By default, a small `maxMemory` gets fewer threads rather than starved ones. */
const MEMORY_FOR_A_THREAD = 16 * MIB;

/** Starts the best mode and backend that the options allow and that work here. */
export async function startPool(assets: Assets, options: EngineOptions): Promise<Pool> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const deadline = performance.now() + timeoutMs;
  signal?.throwIfAborted();
  if (!canCompileWasm()) {
    throw unsupported(
      "WebAssembly is missing or blocked here. A content security policy needs 'wasm-unsafe-eval' in script-src.",
    );
  }
  const features = await detectFeatures();
  features.workers ||= options.createWorker !== undefined;
  const notes: string[] = [];
  const backends = choose("backend", options.backend, BACKEND_RANKING, notes, (backend) =>
    backendObstacle(backend, features),
  );
  const modes = choose("mode", options.mode, MODE_RANKING, notes, (mode) =>
    modeObstacle(mode, features, backends),
  );
  const maxMemory = options.maxMemory ?? (platform.isPhone() ? GIB : 4 * GIB);
  const affordable = Math.max(1, Math.floor(maxMemory / MEMORY_FOR_A_THREAD));
  const threads = options.threads ?? Math.min(features.cores, DEFAULT_THREAD_CAP, affordable);

  let attempts = modes.flatMap((mode) =>
    backends
      .filter((backend) => mode !== "shared" || backend !== "portable")
      .map((backend) => {
        const choice = { mode, backend, maxMemory, threads: mode === "inline" ? 1 : threads };
        return { ...choice, attempt: new Attempt(assets, options, choice) };
      }),
  );
  let firstFailure: MsmError | undefined;
  for (;;) {
    const { mode, backend, attempt } = attempts[0];
    // Whatever stays silent must leave time for the fallbacks.
    const isLastMode = mode === modes.at(-1);
    const allowed = (deadline - performance.now()) / (isLastMode ? 1 : 2);
    try {
      const run = (bounded: AbortSignal): Promise<Pool> => attempt.run(bounded, notes);
      return await withTimeout(signal, allowed, () => attempt.timedOut(allowed), run);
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
      if (attempts.length === 0 || performance.now() >= deadline) throw firstFailure ?? error;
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
      "Cross-Origin-Embedder-Policy: require-corp; Android WebView lacks it even then"
    );
  }
  return backends[0] === "portable" ? 'the "portable" backend has no shared build' : undefined;
}

function unsupported(message: string): MsmError {
  return new MsmError("UNSUPPORTED", message);
}
