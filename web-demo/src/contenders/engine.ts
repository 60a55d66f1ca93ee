import type { Engine, EngineOptions, Group, PairingEngine } from "msm-wasm";
import { generateInstance, lastRun } from "msm-wasm/testing";
import { type Context, engineOptions } from "../downloads/engine-files.ts";
import { MIB } from "../format.ts";
import type { Diagnostics, Trial } from "../report/report.ts";
import type { Settings } from "../settings.ts";
import { time } from "../time.ts";
import type { Contender, Instance } from "./contender.ts";

export async function startEngine(settings: Settings, context: Context): Promise<Engine> {
  const { createEngine } = await context.downloads.script<{
    createEngine(options: EngineOptions): Promise<Engine>;
  }>(settings.curve);
  return createEngine(await engineOptions(settings, context));
}

async function phasesOf(engine: Engine): Promise<Diagnostics["phases"]> {
  return (await lastRun(engine)).map((shard) =>
    shard.phases.map(({ name, tasks }) => {
      const msByThread: number[] = [];
      for (const { thread, ms } of tasks) msByThread[thread] = (msByThread[thread] ?? 0) + ms;
      return { name, tasks: tasks.length, msByThread: Array.from(msByThread, (ms) => ms ?? 0) };
    }),
  );
}

/** Wraps an engine for timing. It makes the instances that `instances` lacks, and leaves them there by size. */
export function engineContender(
  engine: Engine,
  settings: Settings,
  instances: Map<number, Instance>,
): Contender {
  const { backend, mode, threads, maxMemory } = engine.info;
  const group: Group = (engine as PairingEngine)[settings.group];

  async function instance({ n }: Trial): Promise<Instance> {
    const made =
      instances.get(n) ??
      (await generateInstance(group, { n, format: "arkworks", distribution: settings.scalars }));
    instances.set(n, made);
    return made;
  }

  async function load({ accumulator }: Trial, points: Uint8Array) {
    const tuning = accumulator === "auto" ? undefined : { accumulator };
    const plain = await time(() => group.loadBases(points, { format: "arkworks", tuning }));
    const precompute = () => plain.value.precompute({ maxBytes: settings.table * MIB });
    const table =
      settings.table > 0 ? await time(precompute).finally(() => plain.value.dispose()) : undefined;
    const bases = (table ?? plain).value;
    return {
      loadMs: plain.ms,
      tableMs: table?.ms,
      msm: (scalars: Uint8Array) => time(() => bases.msm(scalars)),
      diagnose: async () => ({
        phases: await phasesOf(engine),
        plan: await bases.plan(),
        memoryBytes: await engine.memoryUsed(),
      }),
      dispose: () => bases.dispose(),
    };
  }

  const setup = { implementation: "msm-wasm", backend, mode, threads, maxMemory } as const;
  return { setup, instance, load, dispose: () => engine.dispose() };
}
