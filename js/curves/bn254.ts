import { startEngine } from "../api/engine.ts";
import type { Assets } from "../start/assets.ts";
import type { EngineOptions, PairingEngine } from "../types.ts";

const assets: Assets = {
  curve: "bn254",
  wasm: {
    "fma.shared": () => new URL("../wasm/bn254.fma.shared.wasm", import.meta.url),
    "fma.unshared": () => new URL("../wasm/bn254.fma.unshared.wasm", import.meta.url),
    "simd.shared": () => new URL("../wasm/bn254.simd.shared.wasm", import.meta.url),
    "simd.unshared": () => new URL("../wasm/bn254.simd.unshared.wasm", import.meta.url),
    "portable.unshared": () => new URL("../wasm/bn254.portable.unshared.wasm", import.meta.url),
  },
  worker: () => new URL("../worker.js", import.meta.url),
};

/** Starts an engine for BN254. */
export function createEngine(options?: EngineOptions): Promise<PairingEngine> {
  return startEngine(assets, options);
}
