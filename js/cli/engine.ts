import * as bls12377 from "../curves/bls12-377.ts";
import * as bls12381 from "../curves/bls12-381.ts";
import * as bn254 from "../curves/bn254.ts";
import * as pallas from "../curves/pallas.ts";
import * as vesta from "../curves/vesta.ts";
import type { Curve, Engine, Group, GroupName, Tuning } from "../types.ts";
import { usageError } from "./failure.ts";
import type { EngineFlags } from "./flags.ts";

const ENTRIES = { "bls12-377": bls12377, "bls12-381": bls12381, bn254, pallas, vesta };

export const CURVES = Object.keys(ENTRIES) as Curve[];

type AnyEngine = Engine & { g2?: Group };

/** Runs `work` on an engine that the flags describe, and then ends the engine. */
export async function withEngine<T>(
  curve: Curve,
  { threads, mode, backend, maxMemory, timeoutMs }: EngineFlags,
  work: (engine: AnyEngine) => Promise<T>,
): Promise<T> {
  const engine = await ENTRIES[curve].createEngine({ threads, mode, backend, maxMemory, timeoutMs });
  try {
    return await work(engine);
  } finally {
    await engine.dispose();
  }
}

export function groupOf(engine: AnyEngine, name: GroupName = "g1"): Group {
  const group = engine[name];
  if (!group) throw usageError(`${engine.info.curve} has no ${name}; leave --group out`);
  return group;
}

/** The part of the tuning flags that belongs to each step. */
export function tuningOf({
  accumulator,
  window,
  glv,
  method,
}: Tuning): Record<"load" | "msm" | "table", Tuning> {
  return { load: { accumulator }, msm: { window, glv }, table: { method } };
}
