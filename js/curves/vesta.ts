import { startEngine } from "../api/engine.ts";
import type { Assets } from "../start/assets.ts";
import type { Engine, EngineOptions } from "../types.ts";

const assets: Assets = {
  curve: "vesta",
  wasm: {
    "fma.shared": () => new URL("../wasm/vesta.fma.shared.wasm", import.meta.url),
    "fma.unshared": () => new URL("../wasm/vesta.fma.unshared.wasm", import.meta.url),
    "simd.shared": () => new URL("../wasm/vesta.simd.shared.wasm", import.meta.url),
    "simd.unshared": () => new URL("../wasm/vesta.simd.unshared.wasm", import.meta.url),
    "portable.unshared": () => new URL("../wasm/vesta.portable.unshared.wasm", import.meta.url),
  },
  worker: () => new URL("../worker.js", import.meta.url),
};

/** Starts an engine for Vesta. */
export function createEngine(options?: EngineOptions): Promise<Engine> {
  return startEngine(assets, options);
}
