import { join } from "node:path";
import { root } from "../../scripts/lib/paths.mjs";
import { ScriptError } from "../../scripts/lib/process.mjs";
import { ARM_ENGINES, type ArmEngine, armCommand } from "../../tooling/arm.ts";
import { PACKED } from "../host/packed.ts";
import { figure, type Row, type Target, Unavailable } from "../scenario/results.ts";
import type { Bench } from "../scenario/suite.ts";
import { CORES, type Core, type Cycles, ensureLlvm } from "./cores.ts";
import { type Model, modelBackend, OPERATIONS } from "./model.ts";

type Models = Record<string, Model>;

/** What `"auto"` runs. `tests/arm` checks that it does. */
const AUTO: Record<ArmEngine, string> = {
  V8: "fma",
  "JavaScriptCore 2024": "simd by lane",
  "JavaScriptCore 2025": "simd",
  "JavaScriptCore 2026": "fma",
};

const OVER_FIRST_RELEASE: Partial<Record<ArmEngine, Partial<Record<Core, Target>>>> = {
  V8: { A55: { atLeast: 2 }, A510: { atLeast: 2 }, N1: { atLeast: 0.85 }, V2: { atLeast: 0.85 } },
  "JavaScriptCore 2024": { V2: { atLeast: 1.4 } },
};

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
  for (const backend of ARM_ENGINES[engine].backends)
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
      Speed: figure(speed(picked) / Math.max(...all.map(speed)), "x", { atLeast: 0.9 }),
    };
  });

  if (!bench.settings.against) return;
  await bench.measure("Modelled speed of `auto`, over the packed build's", labels, async () => {
    const packed = await modelAll(join(PACKED, "dist"), engine);
    const before = packed[AUTO[engine]] ?? packed.simd;
    return OPERATIONS.map((Operation) => ({
      Operation,
      ...byCore((core) =>
        figure(before[Operation][core] / picked[Operation][core], "x", OVER_FIRST_RELEASE[engine]?.[core]),
      ),
    }));
  });
}

export async function reportEngines(bench: Bench): Promise<void> {
  const engines = Object.keys(ARM_ENGINES) as ArmEngine[];
  for (const engine of bench.settings.smoke ? engines.slice(0, 1) : engines)
    await reportEngine(bench, engine);
}
