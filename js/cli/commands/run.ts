import type { Command } from "commander";
import { badOption } from "../../errors.ts";
import { readTableInfo } from "../../files/index.ts";
import { SCALAR_BYTES } from "../../input/scalars.ts";
import type { Bases, Curve, Format, Group, GroupName, Tuning } from "../../types.ts";
import { loadBases } from "../bases.ts";
import { formatOf, groupOf, tuningOf, withEngine } from "../engine.ts";
import { inFile } from "../failure.ts";
import {
  choice,
  defineCommand,
  type EngineFlags,
  formatOption,
  integer,
  option,
  type PointFlags,
  pointOptions,
  type ScalarFlags,
  tuningOptions,
} from "../flags.ts";
import { openInput } from "../input.ts";
import { blaming, checkAgreement, openPointFiles, type PointFiles } from "../points.ts";
import { pointJson, pointText, print } from "../print.ts";
import { progressBar } from "../progress.ts";
import { checkCount, partOfWitness, readScalars } from "../scalars.ts";

interface RunFlags extends EngineFlags, PointFlags, ScalarFlags, Tuning {
  table?: string;
  integrity?: string;
  scalars: string;
  offset?: number;
  output?: Format;
}

/** Files of points, or a table, opened but not yet loaded. */
interface BasesSource extends Partial<Pick<PointFiles, "format" | "meets">> {
  curve: Curve;
  group: GroupName;
  load(group: Group): Promise<Bases>;
}

export function runCommand(): Command {
  const onlyForPoints = ["points", "format", "section", "lagrange", "countPrefix", "validate", "accumulator"];
  const options = [
    ...pointOptions({ required: false }),
    option("--table <file>", 'a file from "precompute", in place of --points').conflicts(onlyForPoints),
    option("--integrity <hash>", "refuse a table that lacks this hash, sha256-<base64>").conflicts("points"),
    option(
      "--scalars <file>",
      "file of scalars: binary, text or wtns, gzipped or not; - is standard input",
    ).makeOptionMandatory(),
    choice("--scalar-format <format>", "byte order of the scalars; usually follows from --format", [
      "le",
      "be",
      "montgomery",
    ]),
    option("--reduce", "take scalars modulo the group order, rather than refuse large or negative ones"),
    option("--offset <n>", "the scalars meet the points from this index on, and may be fewer", integer()),
    formatOption("--output <format>", "format of the sum; that of the points if not given"),
    ...tuningOptions("accumulator", "window", "glv"),
  ];
  return defineCommand("run", "compute an MSM and print the sum as hex", options, [
    "--curve bls12-377 --format arkworks --points srs.bin --scalars scalars.bin",
    "--points circuit.zkey --section a --scalars witness.wtns",
    "--table srs.table --scalars - --scalar-format le < scalars.bin",
  ]).action(run);
}

async function run(flags: RunFlags): Promise<void> {
  const source = flags.table === undefined ? await openPoints(flags) : await openTable(flags.table, flags);
  const input = await openInput(flags.scalars, "scalars", flags.binary);
  await withEngine(source.curve, flags, async (engine) => {
    const group = groupOf(engine, source.group);
    const defaultFormat = (source.format && formatOf(group, source.format).scalarFormat) ?? undefined;
    if (flags.output) formatOf(group, flags.output);
    const given = await readScalars(input, { curve: source.curve, defaultFormat }, flags);
    const { meets } = source;
    // An offset places a list of scalars, but cannot make a wtns file this circuit's.
    const isPlaced = flags.offset !== undefined && (input.kind !== "wtns" || !meets);
    const scalars =
      typeof meets === "object" && !isPlaced
        ? await inFile(input.name, () => partOfWitness(given, meets))
        : given;
    const bases = await source.load(group);
    if (!isPlaced) await inFile(input.name, () => checkCount(scalars, bases.length, meets === "quotient"));
    const { bytes, scalarFormat, lines } = scalars;
    const count = Math.floor(bytes.length / SCALAR_BYTES);
    const { offset, output, reduce } = flags;
    const onProgress = progressBar("Multiplying");
    const summing = bases.msm(bytes, {
      scalarFormat,
      offset,
      output,
      reduce,
      onProgress,
      tuning: tuningOf(flags).msm,
    });
    const sum = await blaming([{ name: input.name, count, lines }], summing);
    print(flags, { result: pointJson(sum), group: source.group, count, ...engine.info }, pointText(sum));
  });
}

async function openPoints(flags: RunFlags): Promise<BasesSource> {
  if (!flags.points) throw badOption("give --points or --table");
  const files = await openPointFiles(flags);
  return { ...files, load: (group) => loadBases(files, group, flags) };
}

async function openTable(path: string, flags: RunFlags): Promise<BasesSource> {
  const { name, content } = await openInput(path);
  return inFile(name, async () => {
    const { curve, group } = await readTableInfo(content);
    checkAgreement(flags, { curve, group });
    const options = { integrity: flags.integrity, onProgress: progressBar("Loading table") };
    return { curve, group, load: (into) => inFile(name, () => into.loadTable(content, options)) };
  });
}
