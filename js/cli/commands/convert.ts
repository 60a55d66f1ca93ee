import type { Command } from "commander";
import type { Format } from "../../types.ts";
import { groupOf, withEngine } from "../engine.ts";
import {
  defineCommand,
  type EngineFlags,
  formatOption,
  option,
  outputPath,
  type PointFlags,
  pointOptions,
} from "../flags.ts";
import { STANDARD_STREAM } from "../input.ts";
import { createOutput, textLines } from "../output.ts";
import { blaming, formatSizes, openPointFiles, readPoints } from "../points.ts";
import { print } from "../print.ts";
import { progressBar } from "../progress.ts";

interface ConvertFlags extends EngineFlags, PointFlags {
  output: Format;
  out: string;
  text?: boolean;
}

export function convertCommand(): Command {
  const options = [
    ...pointOptions({ required: true }),
    formatOption("--output <format>", "format to convert to").makeOptionMandatory(),
    option("-o, --out <file>", "file to write; - is standard output", outputPath).default(STANDARD_STREAM),
    option("--text", "write one hex point a line, as is always done on a terminal"),
  ];
  return defineCommand("convert", "check points and write them in another format", options, [
    "--curve bn254 --format gnark --points srs.bin --output arkworks-compressed --out srs.ark",
    "--points ceremony.ptau --section tauG2 --output evm --text",
  ]).action(convert);
}

async function convert(flags: ConvertFlags): Promise<void> {
  const files = await openPointFiles(flags);
  const out = await createOutput(flags.out, flags.points);
  await withEngine(files.curve, flags, async (engine) => {
    const group = groupOf(engine, files.group);
    const { output, countPrefix, validate } = flags;
    const size = formatSizes(group, output)[output];
    const { source, origins } = await readPoints(files, group, flags);
    const options = {
      format: files.format,
      output,
      countPrefix,
      validate,
      onProgress: progressBar("Converting"),
    };
    const points = await blaming(origins, group.convert(source, options));

    const count = Array.isArray(points) ? points.length : points.length / size;
    const outcome = { curve: files.curve, group: files.group, format: output, count };
    const isPiped = flags.out === STANDARD_STREAM;
    if (isPiped && flags.json) {
      const list = Array.isArray(points)
        ? points
        : [...textLines(points, size)].flatMap((text) => text.trim().split("\n"));
      return print(flags, { ...outcome, points: list }, "");
    }
    const asText = flags.text || (isPiped && process.stdout.isTTY);
    await out.write(asText || Array.isArray(points) ? textLines(points, size) : [points]);
    await out.commit();
    if (!isPiped) print(flags, { file: flags.out, ...outcome });
  });
}
