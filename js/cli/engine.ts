import type { GroupContext } from "../api/context.ts";
import { startEngine } from "../api/engine.ts";
import { internalsOf } from "../api/internals.ts";
import { ASSETS } from "../curves/assets.ts";
import { badOption } from "../errors.ts";
import type { Curve, Engine, EngineOptions, Format, Group, GroupName, Tuning } from "../types.ts";
import type { FormatDescription, GroupDescription } from "../wasm/reports.ts";
import type { EngineFlags } from "./flags.ts";

type AnyEngine = Engine & { g2?: Group };

export function engineOptionsOf({
  threads,
  mode,
  backend,
  maxMemory,
  timeoutMs,
}: EngineFlags): EngineOptions {
  return { threads, mode, backend, maxMemory, timeoutMs };
}

/** Runs `work` on an engine that the flags describe, and then ends the engine. */
export async function withEngine<T>(
  curve: Curve,
  flags: EngineFlags,
  work: (engine: AnyEngine) => Promise<T>,
): Promise<T> {
  const engine = await startEngine(ASSETS[curve], engineOptionsOf(flags));
  try {
    return await work(engine);
  } finally {
    await engine.dispose();
  }
}

export function groupOf(engine: AnyEngine, name: GroupName = "g1"): Group {
  const group = engine[name];
  if (!group) throw badOption(`${engine.info.curve} has no ${name}; leave --group out`);
  return group;
}

export function descriptionOf(group: Group): GroupDescription {
  return contextOf(group).description;
}

/** Refuses a format that the group lacks. */
export function formatOf(group: Group, format: Format): FormatDescription {
  const { title, description } = contextOf(group);
  const found = description.formats[format];
  if (found) return found;
  const names = Object.keys(description.formats).join(", ");
  throw badOption(`${title} has no format "${format}"; use one of ${names}`);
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

function contextOf(group: Group): GroupContext {
  return internalsOf(group) as GroupContext;
}
