import { platform } from "../platform/current.browser.ts";
import { lacking, requireGlobals } from "../platform/globals.ts";
import type { Features } from "../types.ts";
import { assemble, instantiate, LOCAL_GET, succeeds } from "./probe.ts";

const F64X2_SPLAT = [0xfd, 0x14];
const F64X2_FIRST_LANE = [0xfd, 0x21, 0x00];
const F64X2_RELAXED_MADD = [0xfd, 0x87, 0x02];
const I64_ZERO = [0x42, 0];
const I64_MUL_WIDE_U = [0xfc, 0x16];
const DROP = 0x1a;

function lanes(argument: number): number[] {
  return [LOCAL_GET, argument, ...F64X2_SPLAT];
}

function hasSimd(): boolean {
  return WebAssembly.validate(assemble([...lanes(0), ...F64X2_FIRST_LANE]));
}

/** Relaxed SIMD may round the product before it adds, which loses the 2^-60 here. */
function hasFusedMultiplyAdd(): boolean {
  const code = [...lanes(0), ...lanes(1), ...lanes(2), ...F64X2_RELAXED_MADD, ...F64X2_FIRST_LANE];
  return instantiate(code)(1 + 2 ** -30, 1 - 2 ** -30, -1) === -(2 ** -60);
}

function hasWideArithmetic(): boolean {
  return WebAssembly.validate(
    assemble([...I64_ZERO, ...I64_ZERO, ...I64_MUL_WIDE_U, DROP, DROP, LOCAL_GET, 0]),
  );
}

/** Refuses a host that lacks what every mode needs. All other globals are optional, or asked for on use. */
export function checkHost(): void {
  requireGlobals(["WebAssembly"], "Safari's Lockdown Mode, for one, turns it off.");
  requireGlobals([
    "AbortController",
    "TextDecoder",
    "TextEncoder",
    "performance",
    "setTimeout",
    "clearTimeout",
  ]);
  if (!new AbortController().signal.throwIfAborted) throw lacking("AbortSignal.throwIfAborted");
}

/** What this platform offers. It loads no file and starts no worker. */
export async function detectFeatures(): Promise<Features> {
  const simd = succeeds(hasSimd);
  return {
    simd,
    fma: simd && succeeds(hasFusedMultiplyAdd),
    wide: succeeds(hasWideArithmetic),
    sharedMemory: typeof SharedArrayBuffer === "function",
    workers: platform.hasWorkers(),
    cores: platform.cores(),
  };
}
