import type { EngineOptions } from "msm-wasm";
import workerUrl from "msm-wasm/worker.js?url";
import type { Settings } from "../settings.ts";
import type { Downloads } from "./downloads.ts";

const WASM_URLS = import.meta.glob<string>("./*.wasm", {
  base: "../../../dist/wasm",
  query: "?url",
  import: "default",
  eager: true,
});

/** `Downloads` notices a dead connection. The engine's own limit must not cut off a slow one. */
const START_LIMIT_MS = 120_000;

/** What a download or an engine needs of the run that it serves. */
export interface Context {
  signal: AbortSignal;
  downloads: Downloads;
}

/** Options under which an engine gets its files through `downloads`, and falls back where one fails. */
export async function engineOptions(
  { backend, mode, threads }: Settings,
  { signal, downloads }: Context,
): Promise<EngineOptions> {
  const refuse = (error: unknown) => (): never => {
    throw error;
  };
  return {
    backend,
    mode,
    threads: threads === "auto" ? undefined : threads,
    signal,
    timeoutMs: START_LIMIT_MS,
    locateWasm: (file) => downloads.wasm(file, WASM_URLS[`./${file}`]),
    createWorker:
      mode === "inline" ? undefined : await downloads.worker("worker.js", workerUrl).catch(refuse),
  };
}
