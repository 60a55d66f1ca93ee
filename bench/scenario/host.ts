// What a scenario asks of the process that started it. It goes over HTTP, so that Node and browsers share this code.
import { memoize } from "./memoize.ts";
import { Unavailable } from "./results.ts";

export const UNAVAILABLE_STATUS = 501;

export const hostUrl = (path: string): URL =>
  new URL(path, globalThis.location?.origin ?? process.env.MSM_BENCH_ORIGIN);

export async function askHost(path: string, body?: Uint8Array): Promise<Response> {
  const response = await fetch(
    hostUrl(path),
    body && { method: "POST", body: body as Uint8Array<ArrayBuffer> },
  );
  if (response.ok) return response;
  throw new (response.status === UNAVAILABLE_STATUS ? Unavailable : Error)(await response.text());
}

export async function download(path: string): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await askHost(path)).arrayBuffer());
}

/** The path of an unpacked data file, for Node. */
export const pathOnDisk = async (name: string): Promise<string> => (await askHost(`/path/${name}`)).text();

/** Runs a module of bench/probes in a new process or browser. It can download `bytes` as `/given`. */
export async function inFreshRuntime<Probe extends (argument: never) => unknown>(
  name: string,
  argument: Parameters<Probe>[0],
  bytes = new Uint8Array(),
): Promise<Awaited<ReturnType<Probe>>> {
  const query = new URLSearchParams({ name, argument: JSON.stringify(argument) });
  return (await askHost(`/probe?${query}`, bytes)).json();
}

export type WasmProgram =
  | "arkworks-wasm"
  | "field-simd"
  | "field-fma"
  | "rust-example"
  | "rust-example-O3"
  | "rust-groth16"
  | "ff-peers"
  | `${"halo2" | "bellman"}-${"stock" | "adopted"}`;
export type NativeProgram = "native-peers" | "gnark";
export type Program = WasmProgram | NativeProgram | "page";

/**
 * Starts a native peer on its first frame. The result sends it another, and resolves to its answer in hex. The
 * process times itself, so the way there and back is not counted against it.
 */
export async function startNative(program: NativeProgram, args: string[], first: Uint8Array) {
  const query = `?args=${args.join(",")}`;
  await askHost(`/native/${program}/load${query}`, first);
  return async (frame: Uint8Array): Promise<{ ms: number; answer: string }> => {
    const [ms, answer] = (await (await askHost(`/native/${program}/run${query}`, frame)).text()).split(" ");
    return { ms: Number(ms), answer };
  };
}

/** Instances of one module share its optimised code, so warming one warms them all. */
export const compiled = memoize(async (name: WasmProgram) =>
  WebAssembly.compile(await download(`/programs/${name}`)),
);
