import type { Command } from "commander";
import { badOption } from "../../errors.ts";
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
import { Digest } from "../integrity.ts";
import { prepareOutputs } from "../output.ts";
import { openPointFiles } from "../points.ts";
import { print } from "../print.ts";
import { progressBar } from "../progress.ts";
import { STANDARD_STREAM } from "../streams.ts";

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
  const isPiped = flags.out === STANDARD_STREAM;
  if (isPiped && (flags.json || process.stdout.isTTY)) {
    throw badOption(
      "a table cannot go to a terminal, or share standard output with --json; give --out a file",
    );
  }
  const write = await prepareOutputs(
    [{ path: flags.out, mayReplace: (kind) => kind === "a table" }],
    flags.points,
  );
  const files = await openPointFiles(flags);
  await withEngine(files.curve, flags, async (engine) => {
    const bases = await loadBases(files, groupOf(engine, files.group), flags);
    const { maxBytes, shards } = flags;
    const onProgress = progressBar("Precomputing");
    const table = await bases.precompute({ maxBytes, shards, onProgress, tuning: tuningOf(flags).table });
    const digest = new Digest();
    await write(digest.passing(table.exportTable()));
    if (isPiped) return;
    const { curve, group } = files;
    const { bytes } = digest;
    print(flags, {
      file: flags.out,
      curve,
      group,
      length: table.length,
      bytes,
      integrity: digest.integrity(),
    });
  });
}
