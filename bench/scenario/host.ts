// What a scenario asks of the process that started it. It goes over HTTP, so that Node and browsers share this code.
import { memoize } from "./memoize.ts";
import { Unavailable } from "./results.ts";

export const UNAVAILABLE_STATUS = 501;

export async function askHost(path: string, body?: Uint8Array): Promise<Response> {
  const url = new URL(path, globalThis.location?.origin ?? process.env.MSM_BENCH_ORIGIN);
  const response = await fetch(url, body && { method: "POST", body: body as Uint8Array<ArrayBuffer> });
  if (response.ok) return response;
  throw new (response.status === UNAVAILABLE_STATUS ? Unavailable : Error)(await response.text());
}

export async function download(path: string): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await askHost(path)).arrayBuffer());
}

export type WasmProgram = "arkworks-wasm" | "field-simd" | "field-fma" | "rust-example" | "rust-example-O3";
export type NativeProgram = "arkworks-native" | "gnark";
export type Program = WasmProgram | NativeProgram;

/** Instances of one module share its optimised code, so warming one warms them all. */
export const compiled = memoize(async (name: WasmProgram) =>
  WebAssembly.compile(await download(`/programs/${name}`)),
);
