import { describeSize, GIB, KIB, MIB } from "../util/bytes.ts";
import type { Refusal } from "./surface.ts";

export const PAGE = 64 * KIB;
/** Holds every build's stack and data. */
export const INITIAL_MEMORY = MIB;
/** By default, a small `maxMemory` gets fewer threads rather than starved ones. */
export const MEMORY_FOR_A_THREAD = 16 * MIB;
/** A page short of the address space, so that every size fits 32 bits. */
export const LARGEST_MEMORY = 4 * GIB - PAGE;
/** Below this, another mode is more use than a smaller limit. */
const SMALLEST_STEP = { shared: 128 * MIB, unshared: 16 * MIB };

export interface Reservation {
  memory: WebAssembly.Memory;
  limit: number;
}

/** Enough for an instance to start and to do small MSMs: each thread has a stack, and room for small objects. */
export function leastMemory(threads: number): number {
  return INITIAL_MEMORY + MIB + (threads * MIB) / 2;
}

/** The most that one instance can be given of `bytes`. */
export function memoryLimit(bytes: number): number {
  return Math.floor(Math.min(bytes, LARGEST_MEMORY) / PAGE) * PAGE;
}

/** Steps down through the powers of two while the platform refuses the limit, as iOS does. */
export function reserveMemory(wanted: number, sharing: "shared" | "unshared"): Reservation {
  const shared = sharing === "shared";
  for (let limit = wanted; ; limit = 2 ** Math.ceil(Math.log2(limit) - 1)) {
    try {
      const pages = { initial: INITIAL_MEMORY / PAGE, maximum: limit / PAGE };
      return { memory: new WebAssembly.Memory({ ...pages, shared }), limit };
    } catch {
      if (limit > SMALLEST_STEP[sharing]) continue;
      throw {
        code: shared ? "UNSUPPORTED" : "OUT_OF_MEMORY",
        message:
          `The platform refused ${sharing} wasm memory, even of ${describeSize(limit)}. ` +
          "Dispose of other engines, or close other tabs",
      } satisfies Refusal;
    }
  }
}
