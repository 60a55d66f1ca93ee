import type { Command } from "commander";
import { badOption } from "../../errors.ts";
import { SCALAR_BYTES } from "../../input/scalars.ts";
import { generateInstance } from "../../testing/index.ts";
import type { Format } from "../../types.ts";
import { formatOf, groupOf, withEngine } from "../engine.ts";
import { choice, curveOption, defineCommand, type EngineFlags, formatOption, option } from "../flags.ts";
import { type InstanceFlags, instanceOptions } from "../instance.ts";
import { prepareOutputs } from "../output.ts";
import { pointJson, pointText, print, textLines } from "../print.ts";
import { STANDARD_STREAM } from "../streams.ts";
import { reversed } from "../text/scalars.ts";

interface GenFlags extends EngineFlags, InstanceFlags {
  format: Format;
  points: string;
  scalars: string;
  scalarFormat?: "le" | "be";
  text?: boolean;
}

export function genCommand(): Command {
  const options = [
    curveOption().makeOptionMandatory(),
    formatOption("--format <format>", "format of the points and of the sum").makeOptionMandatory(),
    ...instanceOptions(),
    option("--points <file>", "file to write the points to").makeOptionMandatory(),
    option("--scalars <file>", "file to write the scalars to").makeOptionMandatory(),
    choice("--scalar-format <format>", "byte order of the scalars; that of --format, or else le", [
      "le",
      "be",
    ]),
    option("--text", "write hex points and decimal scalars, one a line").conflicts("scalarFormat"),
  ];
  return defineCommand("gen", "write a test instance and print its known sum", options, [
    "--curve bls12-377 --format arkworks --count 2^16 --points points.bin --scalars scalars.bin",
    "--curve bn254 --format evm -n 4 --distribution witness --text --points p.txt --scalars s.txt",
  ]).action(gen);
}

async function gen(flags: GenFlags): Promise<void> {
  if ([flags.points, flags.scalars].includes(STANDARD_STREAM)) {
    throw badOption("--points and --scalars must name files; standard output gets the sum");
  }
  const write = await prepareOutputs([{ path: flags.points }, { path: flags.scalars }], []);
  await withEngine(flags.curve, flags, async (engine) => {
    const group = groupOf(engine, flags.group);
    const { curve, format, count, seed, distribution, text } = flags;
    const { size, scalarFormat: implied } = formatOf(group, format);
    const { points, scalars, expected } = await generateInstance(group, {
      n: count,
      seed,
      format,
      distribution,
    });
    const scalarFormat = flags.scalarFormat ?? implied ?? "le";

    await write(
      text || Array.isArray(points) ? textLines(points, size) : [points],
      text ? decimalLines(scalars) : [scalarFormat === "be" ? reversed(scalars) : scalars],
    );
    const outcome = { result: pointJson(expected), curve, group: flags.group ?? "g1", format, count, seed };
    print(flags, { ...outcome, scalarFormat: text ? undefined : scalarFormat }, pointText(expected));
  });
}

function* decimalLines(scalars: Uint8Array): Iterable<string> {
  for (const hexLines of textLines(reversed(scalars), SCALAR_BYTES)) {
    yield hexLines.replace(/\w+/g, (digits) => BigInt(`0x${digits}`).toString());
  }
}
