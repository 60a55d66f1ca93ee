/** Loads the package's two files: the module of the best backend, and Ethereum's setup. */
import { KZG_ASSETS } from "../curves/assets.ts";
import { messageOf } from "../errors.ts";
import { outOfMemory, toError } from "../pool/errors.ts";
import { badWasm, loadOwnModule, type Whereabouts } from "../start/assets.ts";
import { choose, DEFAULT_THREAD_CAP, NO_WORKERS, survey } from "../start/choose.ts";
import { TimeLimit } from "../start/limit.ts";
import type { Backend, EngineOptions, Mode } from "../types.ts";
import { type Bytes, GIB, MIB } from "../util/bytes.ts";
import { memoryLimit } from "../wasm/memory.ts";
import { isRefusal } from "../wasm/surface.ts";
import { type PlainInstance, startPlain } from "../worker/plain.ts";
import { isEthereumsPrepared, SECTION } from "./setup.ts";

/** What an instance needs for every function, without tables. */
const LEAST_MEMORY = 8 * MIB;
/** The caller's instance takes 32 MiB with its tables. A worker builds them only if its share of this has room. */
const DEFAULT_WORKERS_MEMORY = 64 * MIB;

export interface Started {
  module: WebAssembly.Module;
  /** On the caller's thread. */
  instance: PlainInstance;
  backend: Backend;
  workers: number;
  workerMemory: number;
  notes: string[];
}

export async function start(options: EngineOptions, signal: AbortSignal): Promise<Started> {
  const notes: string[] = [];
  const { features, backends } = await survey(options, notes);
  // Workers have memories of their own, so "shared" is the same as "sharded".
  const [mode] = choose<Mode>("mode", options.mode, ["sharded", "inline"], notes, (mode) =>
    mode === "inline" || features.workers ? undefined : NO_WORKERS,
  );
  const threads = mode === "inline" ? 0 : (options.threads ?? Math.min(features.cores, DEFAULT_THREAD_CAP));
  const { callerMemory, ...team } = shareMemory(threads, options.maxMemory);

  const limit = new TimeLimit(options.timeoutMs);
  let firstFailure: unknown;
  for (const backend of backends) {
    const file = { where: `kzg.${backend}.wasm` };
    try {
      const module = await loadWithin(limit, backend, file, options, signal);
      const instance = await startPlain(module, callerMemory).catch((thrown) => {
        throw isRefusal(thrown)
          ? toError(thrown)
          : badWasm(file, `it does not fit this release (${messageOf(thrown)})`);
      });
      return { module, instance, backend, notes, ...team };
    } catch (error) {
      signal.throwIfAborted();
      firstFailure ??= error;
      notes.push(`The backend "${backend}" did not start. ${messageOf(error)}.`);
      if (limit.isOver) break;
    }
  }
  throw firstFailure;
}

/** A limit is shared equally, and leaves fewer workers rather than starved ones. */
function shareMemory(threads: number, maxMemory: number | undefined) {
  if (maxMemory === undefined) {
    const workerMemory = memoryLimit(Math.max(LEAST_MEMORY, DEFAULT_WORKERS_MEMORY / threads));
    return { callerMemory: GIB, workers: threads, workerMemory };
  }
  if (maxMemory < LEAST_MEMORY) throw outOfMemory(LEAST_MEMORY, maxMemory, "Raise maxMemory.");
  const workers = Math.min(threads, Math.floor(maxMemory / LEAST_MEMORY) - 1);
  const share = memoryLimit(maxMemory / (workers + 1));
  return { callerMemory: share, workers, workerMemory: share };
}

function loadWithin(
  limit: TimeLimit,
  name: Backend | "setup",
  file: Whereabouts,
  options: EngineOptions,
  signal: AbortSignal,
): Promise<WebAssembly.Module> {
  const load = (bounded: AbortSignal): Promise<WebAssembly.Module> =>
    loadOwnModule(KZG_ASSETS.wasm[name], options, file, bounded);
  return limit.run(1, signal, (cause) => badWasm(file, cause), load);
}

/** It downloads while `started` is pending. */
export async function ethereumsSetup(
  options: EngineOptions,
  signal: AbortSignal,
  started: Started | Promise<Started>,
): Promise<Bytes> {
  const file = { where: "kzg.setup.wasm" };
  const module = await loadWithin(new TimeLimit(options.timeoutMs), "setup", file, options, signal);
  const prepared = new Uint8Array(WebAssembly.Module.customSections(module, SECTION)[0] ?? []);
  if (isEthereumsPrepared((await started).instance.call, prepared)) return prepared;
  throw badWasm(file, "its points are not those of Ethereum's setup");
}
