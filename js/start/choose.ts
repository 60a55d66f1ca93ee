import { MsmError } from "../errors.ts";
import { BACKENDS } from "../manifest.ts";
import type { Backend, EngineOptions, Features } from "../types.ts";
import { isJavaScriptCore, widensVectorsSlowly } from "../wasm/widening.ts";
import { cannotCompile } from "./assets.ts";
import { checkHost, detectFeatures } from "./features.ts";
import { canCompileWasm } from "./probe.ts";

export const DEFAULT_THREAD_CAP = 16;
export const NO_WORKERS = "workers cannot be started here. Run in a page, or pass createWorker";

const BY_LANE_NOTE =
  'The "simd" backend multiplies lane by lane, since this JavaScriptCore compiles widening vector products ' +
  "badly. Those of 2025 and later are about twice as fast.";

/** Fastest first, as measured on x86-64 and modelled for each ARM engine: see docs/phones.md. */
function rankBackends(): readonly Backend[] {
  return isJavaScriptCore() ? [...new Set(["wide" as const, ...BACKENDS])] : BACKENDS;
}

/** What the host offers with these options, and the backends to try on it, best first. */
export async function survey(
  options: EngineOptions,
  notes: string[],
): Promise<{ features: Features; backends: Backend[] }> {
  checkHost();
  options.signal?.throwIfAborted();
  const features = await detectFeatures();
  if (!canCompileWasm()) {
    if (!options.locateWasm) throw cannotCompile("locateWasm");
    // No probe runs here, so the host's own modules and their known-answer test decide.
    Object.assign(features, { simd: true, fma: true, wide: true });
  }
  features.workers ||= options.createWorker !== undefined;
  const backends = choose("backend", options.backend, rankBackends(), notes, (backend) =>
    backendObstacle(backend, features),
  );
  if (backends[0] === "simd" && widensVectorsSlowly()) notes.push(BY_LANE_NOTE);
  return { features, backends };
}

/** What is left of `ranking`. A named choice is used or refused; `"auto"` notes what it passes over. */
export function choose<T extends string>(
  option: string,
  asked: T | "auto" | undefined,
  ranking: readonly T[],
  notes: string[],
  obstacle: (candidate: T) => string | undefined,
): T[] {
  const isAuto = asked === undefined || asked === "auto";
  const usable: T[] = [];
  for (const candidate of isAuto ? ranking : [asked]) {
    const reason = obstacle(candidate);
    const message = `The "${candidate}" ${option} is not available: ${reason}.`;
    if (!reason) usable.push(candidate);
    else if (!isAuto)
      throw new MsmError("UNSUPPORTED", `${message} Leave ${option} out to get the best that is.`);
    else if (usable.length === 0) notes.push(message);
  }
  return usable;
}

function backendObstacle(backend: Backend, { simd, fma, wide }: Features): string | undefined {
  if (backend === "fma" && !fma) {
    return "it needs relaxed SIMD with a fused multiply-add, as in Chrome, Firefox and Node 22 or later";
  }
  if (backend === "simd" && !simd) return "it needs WebAssembly SIMD, which Safari has from 16.4";
  if (backend === "wide" && !wide) return "it needs wide arithmetic, as in Firefox 155 and Bun 1.5";
  return undefined;
}
