import type { Command } from "commander";
import type { Tuning } from "../../types.ts";
import { loadBases } from "../bases.ts";
import { groupOf, tuningOf, withEngine } from "../engine.ts";
import {
  byteSize,
  defineCommand,
  type EngineFlags,
  integer,
  option,
  outputPath,
  type PointFlags,
  pointOptions,
  tuningOptions,
} from "../flags.ts";
import { openPointFiles } from "../points.ts";
import { prepareProduct } from "../product.ts";
import { progressBar } from "../progress.ts";

interface PrecomputeFlags extends EngineFlags, PointFlags, Tuning {
  maxBytes: number;
  shards?: number;
  out: string;
}

export function precomputeCommand(): Command {
  const options = [
    ...pointOptions({ required: true }),
    option("--max-bytes <size>", "largest table to make, loaded and as a file", byteSize).default(
      2 ** 28,
      "256MiB",
    ),
    option("--shards <n>", "tune for this many workers without shared memory", integer(1)),
    option("-o, --out <file>", "table file to write; - is standard output", outputPath).makeOptionMandatory(),
    ...tuningOptions("method"),
  ];
  return defineCommand("precompute", "write the fastest table for fixed points that fits a size", options, [
    "--curve bls12-377 --format arkworks --points srs.bin --max-bytes 64MiB --out srs.table",
    "--points trusted_setup.txt --section g1LagrangeBitReversed --out kzg.table",
  ]).action(precompute);
}

async function precompute(flags: PrecomputeFlags): Promise<void> {
  const write = await prepareProduct("a table", flags, flags.points);
  const files = await openPointFiles(flags);
  await withEngine(files.curve, flags, async (engine) => {
    const bases = await loadBases(files, groupOf(engine, files.group), flags);
    const { maxBytes, shards } = flags;
    const onProgress = progressBar("Precomputing");
    const table = await bases.precompute({ maxBytes, shards, onProgress, tuning: tuningOf(flags).table });
    await write(table.exportTable(), { curve: files.curve, group: files.group, length: table.length });
  });
}
