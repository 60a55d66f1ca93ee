import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/paths.mjs";
import { ScriptError } from "../../scripts/lib/process.mjs";
import { ARM_ENGINES, type ArmEngine, armCommand } from "../../tooling/arm.ts";
import { PACKED } from "../host/packed.ts";
import { figure, type Row, type Target, Unavailable } from "../scenario/results.ts";
import type { Bench } from "../scenario/suite.ts";
import { CORES, type Core, type Cycles, ensureLlvm } from "./cores.ts";
import { type Model, modelBackend, moduleFor, OPERATIONS } from "./model.ts";

type Models = Record<string, Model>;

/** What `"auto"` runs. `tests/arm` checks that it does. */
const AUTO: Record<ArmEngine, string> = {
  V8: "fma",
  "JavaScriptCore 2024": "simd by lane",
  "JavaScriptCore 2025": "simd",
  "JavaScriptCore 2026": "wide",
};

/** For a bucket addition, against a build that has no wide backend. */
const WIDE_OVER_FMA: Partial<Record<Core, Target>> = { V2: { atLeast: 1.5 } };

/** Calls a nanosecond. V8 gets two big cores at 2.2 GHz and six little ones at 1.8, and Safari one big core. */
function throughput(engine: ArmEngine, { N1, A55, V2 }: Cycles): number {
  return engine === "V8" ? (2 * 2.2) / N1 + (6 * 1.8) / A55 : 3 / V2;
}

const byCore = (cell: (core: Core) => Row["cells"][string]): Row["cells"] =>
  Object.fromEntries(Object.keys(CORES).map((core) => [core, cell(core as Core)]));

async function modelAll(dist: string, engine: ArmEngine): Promise<Models> {
  try {
    await ensureLlvm();
    await armCommand(engine);
  } catch (error) {
    throw error instanceof ScriptError ? new Unavailable(error.message) : error;
  }
  const models: Models = {};
  const isBuilt = (backend: string): boolean => existsSync(moduleFor(dist, backend));
  for (const backend of ARM_ENGINES[engine].backends.filter(isBuilt))
    Object.assign(models, await modelBackend(dist, backend, engine));
  return models;
}

async function reportEngine(bench: Bench, engine: ArmEngine): Promise<void> {
  let ours: Models | undefined;
  await bench.measure(
    "Modelled cycles for four lanes in the base field of BLS12-377",
    { Engine: engine },
    async () => {
      ours = await modelAll(join(root, "dist"), engine);
      return Object.entries(ours).flatMap(([Backend, model]) =>
        OPERATIONS.map((Operation) => ({
          Backend,
          Operation,
          ...byCore((core) => model[Operation][core].toFixed(0)),
        })),
      );
    },
  );
  if (!ours) return;
  const [all, picked, labels] = [
    Object.values(ours),
    ours[AUTO[engine]],
    { Engine: engine, auto: AUTO[engine] },
  ];

  await bench.measure("Modelled bucket additions with `auto`, over the best backend's", labels, async () => {
    const speed = (model: Model): number => throughput(engine, model["bucket addition"]);
    return {
      Device: engine === "V8" ? "2 N1 and 6 A55" : "V2",
      Speed: figure(speed(picked) / Math.max(...all.map(speed)), "x", { atLeast: 0.95 }),
    };
  });

  if (!bench.settings.against) return;
  await bench.measure("Modelled speed of `auto`, over the packed build's", labels, async () => {
    const packed = await modelAll(join(PACKED, "dist"), engine);
    const before = packed[AUTO[engine]] ?? packed.fma;
    const targets = (operation: string): typeof WIDE_OVER_FMA =>
      operation === "bucket addition" && !packed[AUTO[engine]] ? WIDE_OVER_FMA : {};
    return OPERATIONS.map((Operation) => ({
      Operation,
      ...byCore((core) =>
        figure(before[Operation][core] / picked[Operation][core], "x", targets(Operation)[core]),
      ),
    }));
  });
}

export async function reportEngines(bench: Bench): Promise<void> {
  const engines = Object.keys(ARM_ENGINES) as ArmEngine[];
  for (const engine of bench.settings.smoke ? engines.slice(0, 1) : engines)
    await reportEngine(bench, engine);
}
