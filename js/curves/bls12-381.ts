import { startEngine } from "../api/engine.ts";
import type { Assets } from "../start/assets.ts";
import type { EngineOptions, PairingEngine } from "../types.ts";

const assets: Assets = {
  curve: "bls12-381",
  wasm: {
    "fma.shared": () => new URL("../wasm/bls12-381.fma.shared.wasm", import.meta.url),
    "fma.unshared": () => new URL("../wasm/bls12-381.fma.unshared.wasm", import.meta.url),
    "simd.shared": () => new URL("../wasm/bls12-381.simd.shared.wasm", import.meta.url),
    "simd.unshared": () => new URL("../wasm/bls12-381.simd.unshared.wasm", import.meta.url),
    "portable.unshared": () => new URL("../wasm/bls12-381.portable.unshared.wasm", import.meta.url),
  },
  worker: () => new URL("../worker.js", import.meta.url),
};

/** Starts an engine for BLS12-381. */
export function createEngine(options?: EngineOptions): Promise<PairingEngine> {
  return startEngine(assets, options);
}
