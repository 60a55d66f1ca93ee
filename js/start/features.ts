import { platform } from "../platform/current.browser.ts";
import type { Backend, Features } from "../types.ts";

/** Fastest first, as measured on x86-64. This is the only place that ranks them. */
export const BACKEND_RANKING: readonly Backend[] = ["fma", "simd", "portable"];

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00];
const F64 = 0x7c;
const LOCAL_GET = 0x20;
const F64X2_SPLAT = [0xfd, 0x14];
const F64X2_FIRST_LANE = [0xfd, 0x21, 0x00];
const F64X2_RELAXED_MADD = [0xfd, 0x87, 0x02];

/** A module whose export `f` takes three f64 and returns what `code` leaves. */
function probe(code: number[]): Uint8Array<ArrayBuffer> {
  const sized = (bytes: number[]): number[] => [bytes.length, ...bytes];
  const types = [1, ...sized([1, 0x60, 3, F64, F64, F64, 1, F64])];
  const functions = [3, ...sized([1, 0])];
  const exports = [7, ...sized([1, 1, "f".charCodeAt(0), 0, 0])];
  const bodies = [10, ...sized([1, ...sized([0, ...code, 0x0b])])];
  return Uint8Array.from([PREAMBLE, types, functions, exports, bodies].flat());
}

function lanes(argument: number): number[] {
  return [LOCAL_GET, argument, ...F64X2_SPLAT];
}

function hasSimd(): boolean {
  return WebAssembly.validate(probe([...lanes(0), ...F64X2_FIRST_LANE]));
}

/** Relaxed SIMD may round the product before it adds, which loses the 2^-60 here. */
function hasFusedMultiplyAdd(): boolean {
  const code = [...lanes(0), ...lanes(1), ...lanes(2), ...F64X2_RELAXED_MADD, ...F64X2_FIRST_LANE];
  const { f } = new WebAssembly.Instance(new WebAssembly.Module(probe(code))).exports;
  return (f as (...args: number[]) => number)(1 + 2 ** -30, 1 - 2 ** -30, -1) === -(2 ** -60);
}

function succeeds(test: () => boolean): boolean {
  try {
    return test();
  } catch {
    return false;
  }
}

export function canCompileWasm(): boolean {
  return succeeds(() => Boolean(new WebAssembly.Module(Uint8Array.from(PREAMBLE))));
}

/** What this platform offers. It loads no file and starts no worker. */
export async function detectFeatures(): Promise<Features> {
  const simd = succeeds(hasSimd);
  return {
    simd,
    fma: simd && succeeds(hasFusedMultiplyAdd),
    sharedMemory: typeof SharedArrayBuffer === "function",
    workers: platform.hasWorkers(),
    cores: platform.cores(),
  };
}
