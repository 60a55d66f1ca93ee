import { hasCode, MsmError, messageOf } from "../errors.ts";
import type { Backend, Build } from "../manifest.ts";
import { platform } from "../platform/current.browser.ts";
import { requireGlobals } from "../platform/globals.ts";
import { whatItIs } from "../source/identify.ts";
import { isResponse, isUrl } from "../source/kinds.ts";
import { openSource, readAll } from "../source/open.ts";
import type { Curve, EngineOptions, WasmSource } from "../types.ts";
import { abortable } from "../util/abort.ts";
import { asBytes, classOf } from "../util/bytes.ts";
import { canCompileWasm } from "./probe.ts";

/**
 * A curve's files. Each URL is spelled out in the curve's entry, for bundlers to find, and is made
 * only when needed, since some bundles have no `import.meta.url`.
 */
export interface Assets {
  curve: Curve;
  wasm: Record<Build, () => URL>;
  worker(): URL;
}

/** The files of `msm-wasm/kzg`. */
export interface KzgAssets {
  wasm: Record<Backend | "setup", () => URL>;
  worker(): URL;
}

/** A file that is being loaded: `where` is its URL once that is known. */
export interface Whereabouts {
  where: string;
}

export function badWasm({ where }: Whereabouts, cause: string): MsmError {
  return new MsmError(
    "LOAD_FAILED",
    `Could not load ${where}: ${cause}. Serve this release's file there, or pass locateWasm.`,
  );
}

export const isModule = (value: unknown): boolean => classOf(value) === "WebAssembly.Module";

/** `option` is the one that takes a module. */
export function cannotCompile(option: string): MsmError {
  return new MsmError(
    "UNSUPPORTED",
    "Compiling WebAssembly is blocked here. A content security policy needs 'wasm-unsafe-eval' in script-src. " +
      `On a host that compiles nothing at run time, give ${option} a WebAssembly.Module.`,
  );
}

/** One of the package's modules, from `locateWasm` or else from `bundled`. `file` starts as its name. */
export function loadOwnModule(
  bundled: () => URL,
  options: EngineOptions,
  file: Whereabouts,
  signal: AbortSignal,
): Promise<WebAssembly.Module> {
  const name = file.where;
  async function locate(): Promise<WasmSource> {
    const located = await options.locateWasm?.(name);
    if (!isModule(located) && !canCompileWasm()) throw cannotCompile("locateWasm");
    if (!located) requireGlobals(["URL"], "Pass the wasm's bytes through locateWasm.");
    return located ?? platform.ownFile(bundled(), `wasm/${name}`);
  }
  return loadModule(locate, file, signal);
}

export async function loadModule(
  locate: () => WasmSource | Promise<WasmSource>,
  file: Whereabouts,
  signal: AbortSignal,
): Promise<WebAssembly.Module> {
  try {
    return await abortable(
      Promise.resolve(locate()).then((found) => compile(found, file, signal)),
      signal,
    );
  } catch (error) {
    signal.throwIfAborted();
    if (hasCode(error, "UNSUPPORTED")) throw error;
    throw badWasm(file, messageOf(error instanceof MsmError ? (error.cause ?? error) : error));
  }
}

async function compile(
  source: WasmSource,
  file: Whereabouts,
  signal: AbortSignal,
): Promise<WebAssembly.Module> {
  if (isModule(source)) return source as WebAssembly.Module;
  if (typeof source === "string") return compile(platform.resolve(source), file, signal);
  if (isUrl(source)) {
    if (source.protocol !== "data:") file.where = source.href;
    if (source.protocol !== "file:") {
      requireGlobals(["fetch"], "Pass the wasm's bytes through locateWasm.");
      return compile(await fetch(source.href, { signal }), file, signal);
    }
  } else if (isResponse(source)) {
    // Streaming lets the browser cache the compiled code, but it insists on this type, and on no polyfill.
    const canStream = source.ok && source.headers?.get("content-type") === "application/wasm";
    const isNative = typeof Response === "function" && source instanceof Response && source.body;
    if (canStream && isNative && WebAssembly.compileStreaming) return WebAssembly.compileStreaming(source);
  } else if (!asBytes(source)) {
    throw new Error("locateWasm returned no URL, bytes, Response or WebAssembly.Module");
  }
  const bytes = await readAll(await openSource(source, signal));
  if (bytes[0] !== 0) throw new Error(`it is ${whatItIs(bytes) ?? "not WebAssembly"}`);
  return WebAssembly.compile(bytes);
}
