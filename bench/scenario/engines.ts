import type { Curve, Engine, EngineOptions, Group, GroupName, PairingEngine } from "msm-wasm";
import { CURVE_ENTRIES } from "../../tooling/curve-entries.ts";
import { memoize } from "./memoize.ts";
import { type Package, packedEntry } from "./packages.ts";

type CurveEntry = { createEngine(options?: EngineOptions): Promise<Engine> };

export async function createEngine(
  curve: Curve,
  options?: EngineOptions,
  from: Package = "ours",
): Promise<Engine> {
  const entry: CurveEntry = await (from === "ours" ? CURVE_ENTRIES[curve]() : packedEntry<CurveEntry>(curve));
  return entry.createEngine(options);
}

export const ONE_THREAD = { threads: 1 };
export const TWO_THREADS = { threads: 2 };

const lasting = memoize(createEngine);

/** One engine for each curve and options, which lasts as long as the suite and so stays warm. */
export const engineFor = (curve: Curve, options: EngineOptions, from: Package = "ours"): Promise<Engine> =>
  lasting(curve, options, from);

export const groupOf = (engine: Engine, group: GroupName): Group => (engine as PairingEngine)[group];
