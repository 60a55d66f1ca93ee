import type { Curve, Engine, EngineOptions, Group, GroupName, PairingEngine } from "msm-wasm";
import { createEngine as bls12377 } from "msm-wasm/bls12-377";
import { createEngine as bls12381 } from "msm-wasm/bls12-381";
import { createEngine as bn254 } from "msm-wasm/bn254";
import { createEngine as pallas } from "msm-wasm/pallas";
import { createEngine as vesta } from "msm-wasm/vesta";
import { memoize } from "./memoize.ts";

export const CREATE_ENGINE: Record<Curve, (options?: EngineOptions) => Promise<Engine>> = {
  "bls12-377": bls12377,
  "bls12-381": bls12381,
  bn254,
  pallas,
  vesta,
};

export const ONE_THREAD = { threads: 1 };
export const TWO_THREADS = { threads: 2 };

/** One engine for each curve and options, which lasts as long as the suite and so stays warm. */
export const engineFor = memoize((curve: Curve, options: EngineOptions) => CREATE_ENGINE[curve](options));

export const groupOf = (engine: Engine, group: GroupName): Group => (engine as PairingEngine)[group];
