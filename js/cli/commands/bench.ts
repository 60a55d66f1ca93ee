import type { Command } from "commander";
import { badOption } from "../../errors.ts";
import { generateInstance } from "../../testing/index.ts";
import type { Group, Tuning } from "../../types.ts";
import { groupOf, tuningOf, withEngine } from "../engine.ts";
import {
  byteSize,
  curveOption,
  defineCommand,
  type EngineFlags,
  integer,
  option,
  tuningOptions,
} from "../flags.ts";
import { type InstanceFlags, instanceOptions } from "../instance.ts";
import { pointText, print } from "../print.ts";
import { progressBar } from "../progress.ts";

interface BenchFlags extends EngineFlags, InstanceFlags, Tuning {
  runs: number;
  maxBytes?: number;
}

interface Timings {
  loadMs: number;
  precomputeMs?: number;
  /** The first call, in which the engine's compiler is still at work. */
  firstMs: number;
  runsMs: number[];
}

export function benchCommand(): Command {
  const options = [
    curveOption().default("bls12-377"),
    ...instanceOptions(),
    option("--runs <n>", "timed runs after the first", integer(1)).default(3),
    option("--max-bytes <size>", "precompute a table of at most this size", byteSize),
    ...tuningOptions("accumulator", "window", "glv", "method"),
  ];
  return defineCommand("bench", "time an MSM on this machine and check its answer", options, [
    "",
    "--curve bn254 --group g2 --count 2^14 --threads 1 --json",
  ]).action(bench);
}

async function bench(flags: BenchFlags): Promise<void> {
  if (flags.method && flags.maxBytes === undefined) throw badOption("--method needs --max-bytes");
  await withEngine(flags.curve, flags, async (engine) => {
    const timings = await measure(groupOf(engine, flags.group), flags);
    const { curve, backend, mode, threads, notes } = engine.info;
    const { group = "g1", count, distribution, runs } = flags;
    const ms = median(timings.runsMs);
    const shown = (time: number) => `${time.toFixed(1)} ms`;
    const lines = [
      `MSM      ${count} points on ${curve} ${group}, ${distribution} scalars`,
      "Answer   correct",
      `Time     ${shown(ms)} (median of ${runs}; first call ${shown(timings.firstMs)})`,
      `Loading  ${shown(timings.loadMs)}, checks included`,
      ...(timings.precomputeMs === undefined
        ? []
        : [`Table    ${shown(timings.precomputeMs)} to precompute`]),
      `Backend  ${backend}`,
      `Threads  ${threads} (${mode})`,
      ...notes.map((note) => `Note     ${note}`),
    ];
    print(
      flags,
      { ...engine.info, group, count, distribution, correct: true, ms, ...timings },
      lines.join("\n"),
    );
  });
}

async function measure(group: Group, flags: BenchFlags): Promise<Timings> {
  const { count: n, seed, distribution, maxBytes, runs } = flags;
  const format = "arkworks";
  const tuning = tuningOf(flags);
  progressBar("Making points")?.(0);
  const { points, scalars, expected } = await generateInstance(group, { n, seed, format, distribution });
  const [plain, loadMs] = await timed(() => group.loadBases(points, { format, tuning: tuning.load }));
  const [bases, precomputeMs] =
    maxBytes === undefined
      ? [plain]
      : await timed(() =>
          plain.precompute({ maxBytes, tuning: tuning.table, onProgress: progressBar("Precomputing") }),
        );

  const times: number[] = [];
  for (let run = 0; run <= runs; run++) {
    progressBar("Timing")?.(run / (runs + 1));
    const [sum, ms] = await timed(() => bases.msm(scalars, { tuning: tuning.msm }));
    if (pointText(sum) !== pointText(expected)) {
      throw new Error(`the sum is wrong: ${pointText(sum)} in place of ${pointText(expected)}`);
    }
    times.push(ms);
  }
  const [firstMs, ...runsMs] = times;
  return { loadMs, precomputeMs, firstMs, runsMs };
}

async function timed<T>(work: () => Promise<T>): Promise<[result: T, ms: number]> {
  const start = performance.now();
  const result = await work();
  return [result, performance.now() - start];
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}
