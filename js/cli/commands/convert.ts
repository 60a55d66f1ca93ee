import type { Command } from "commander";
import { badOption } from "../../errors.ts";
import { COUNT_BYTES, type CountKind } from "../../input/count.ts";
import type { Format } from "../../types.ts";
import { type Conversion, convertPoints } from "../conversion.ts";
import { formatOf, groupOf, withEngine } from "../engine.ts";
import {
  choice,
  defineCommand,
  type EngineFlags,
  FORMATS,
  integer,
  option,
  outputPath,
  type PointFlags,
  pointOptions,
} from "../flags.ts";
import { prepareOutputs } from "../output.ts";
import { openPointFiles } from "../points.ts";
import { jsonOf, pointJson, pointsOf, print, snarkjsJson, textLines } from "../print.ts";
import { STANDARD_STREAM } from "../streams.ts";

const SNARKJS_JSON = "snarkjs-json";

interface ConvertFlags extends EngineFlags, PointFlags {
  output: Format | typeof SNARKJS_JSON;
  out: string;
  count?: number;
  writeCount?: boolean;
  text?: boolean;
}

export function convertCommand(): Command {
  const options = [
    ...pointOptions({ required: true }),
    choice("--output <format>", "format to convert to", [...FORMATS, SNARKJS_JSON]).makeOptionMandatory(),
    option("-o, --out <file>", "file to write; - is standard output", outputPath).default(STANDARD_STREAM),
    option("-n, --count <n>", "take only the first n points, such as 1000 or 2^16", integer()),
    option("--write-count", "write a count in front, as arkworks and gnark do for a vector").conflicts(
      "text",
    ),
    option("--text", "write one hex point a line, as is always done on a terminal"),
  ];
  return defineCommand("convert", "check points and write them in another format", options, [
    "--curve bn254 --format gnark --points srs.bin --output arkworks-compressed --write-count --out srs.ark",
    "--points ceremony.ptau --section tauG2 --count 2 --output snarkjs-json",
  ]).action(convert);
}

async function convert(flags: ConvertFlags): Promise<void> {
  const isPiped = flags.out === STANDARD_STREAM;
  if (flags.writeCount && isPiped && (flags.json || process.stdout.isTTY)) {
    throw badOption("--write-count is for bytes, which cannot go to a terminal or into --json; give --out");
  }
  const write = await prepareOutputs([{ path: flags.out }], flags.points);
  const files = await openPointFiles(flags);
  await withEngine(files.curve, flags, async (engine) => {
    const group = groupOf(engine, files.group);
    const output = flags.output === SNARKJS_JSON ? "bigint" : flags.output;
    const { size, countPrefix } = formatOf(group, output);
    if (flags.writeCount && !countPrefix) {
      throw badOption(`the ${flags.output} format has no count in front; leave --write-count out`);
    }
    const conversion = await convertPoints(files, group, output, flags);
    const outcome = { curve: files.curve, group: files.group, format: flags.output, count: conversion.count };

    async function* content(): AsyncGenerator<Uint8Array | string> {
      const { count, batches } = conversion;
      const itemOf = flags.output === SNARKJS_JSON ? snarkjsJson : pointJson;
      if (isPiped && flags.json) {
        yield `${jsonOf(outcome).slice(0, -1)},"points":[`;
        yield* jsonItems(conversion, size, itemOf, ",");
        yield "]}\n";
      } else if (flags.output === SNARKJS_JSON) {
        yield "[\n";
        yield* jsonItems(conversion, size, itemOf, ",\n");
        yield "\n]\n";
      } else {
        const asText = flags.text || (isPiped && process.stdout.isTTY);
        if (flags.writeCount && countPrefix) yield countBytes(count, countPrefix);
        for await (const batch of batches)
          yield* asText || Array.isArray(batch) ? textLines(batch, size) : [batch];
      }
    }

    await write(content());
    if (!isPiped) print(flags, { file: flags.out, ...outcome });
  });
}

async function* jsonItems(
  { batches }: Conversion,
  size: number,
  itemOf: (point: never) => unknown,
  separator: string,
): AsyncGenerator<string> {
  let before = "";
  for await (const batch of batches) {
    for (const points of pointsOf(batch, size)) {
      yield before + points.map((point) => jsonOf(itemOf(point as never))).join(separator);
      before = separator;
    }
  }
}

function countBytes(count: number, kind: CountKind): Uint8Array {
  const bytes = Buffer.alloc(COUNT_BYTES[kind]);
  if (kind === "u64le") bytes.writeBigUInt64LE(BigInt(count));
  else bytes.writeUInt32BE(count);
  return bytes;
}
