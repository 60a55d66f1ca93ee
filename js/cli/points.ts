// From the files that --points names to what the engine takes.

import { MsmError } from "../errors.ts";
import { badFile, type Section, sizeOf } from "../files/source.ts";
import { describeGroup } from "../testing/index.ts";
import type { Curve, Format, Group, GroupName, Point } from "../types.ts";
import { type ChosenSection, chooseSection, readPointContainer } from "./containers.ts";
import { flagOf, inFile, located, usageError } from "./failure.ts";
import type { PointFlags } from "./flags.ts";
import { type Input, openInput, readText } from "./input.ts";
import { parseCoordinates, parseEncodedPoints } from "./text/points.ts";

export interface PointFiles {
  curve: Curve;
  group: GroupName;
  format: Format;
  inputs: Input[];
  witness?: ChosenSection["witness"];
}

/** Where items came from, for messages: a file, how many it held and, for text, their lines. */
export interface Origin {
  name: string;
  count: number;
  lines?: number[];
}

export interface Points {
  source: Section[] | Point[];
  origins: Origin[];
}

/** Opens the files, and settles the curve, group and format between them and the flags. */
export async function openPointFiles(flags: PointFlags): Promise<PointFiles> {
  const known = { curve: flags.curve, group: flags.group, format: flags.format };
  const inputs: Input[] = [];
  const sections: ChosenSection[] = [];
  for (const path of flags.points) {
    const input = await openInput(path, flags);
    const section = await inFile(input.name, () => sectionOf(input, flags, known));
    inputs.push(section ? { ...input, kind: "binary", content: section.content } : input);
    if (!section) continue;
    sections.push(section);
    Object.assign(known, { curve: section.curve, group: section.group, format: section.format });
  }
  if (sections.length === 0 && (flags.section ?? flags.lagrange) !== undefined) {
    throw usageError(`${inputs[0].name} is not a zkey, a ptau or a KZG setup, so it has no sections`);
  }
  const { curve, group = "g1", format } = known;
  if (!curve || !format) {
    throw usageError(
      `${curve ? "--format" : "--curve"} is required: a plain list of points does not tell it`,
    );
  }
  return { curve, group, format, inputs, witness: inputs.length === 1 ? sections[0]?.witness : undefined };
}

async function sectionOf(input: Input, flags: PointFlags, known: object): Promise<ChosenSection | undefined> {
  if (input.kind === "wtns") throw badFile("this is a witness, which holds scalars; give it to --scalars");
  if (input.kind === "table") throw badFile('this is a table; give it to "run --table"');
  const container = await readPointContainer(input);
  if (!container) return undefined;
  const section = chooseSection(container, flags);
  checkAgreement(known, section);
  return section;
}

/** Refuses flags that contradict what a file says of itself. */
export function checkAgreement(flags: object, file: object): void {
  for (const name of ["curve", "group", "format"]) {
    const [given, actual] = [Reflect.get(flags, name), Reflect.get(file, name)];
    if (given && actual && given !== actual) {
      throw usageError(`its ${name} is ${actual}, not ${given}; leave ${flagOf(name)} out`);
    }
  }
}

export function checkFormat(group: Group, format: Format): void {
  const { curve, group: name, formats } = describeGroup(group);
  if (format in formats) return;
  throw usageError(
    `${curve} ${name} has no format "${format}"; use one of ${Object.keys(formats).join(", ")}`,
  );
}

/** Bytes of a point in each format of the group, which must have `needed`. */
export function formatSizes(group: Group, needed: Format): Record<string, number> {
  checkFormat(group, needed);
  return Object.fromEntries(
    Object.entries(describeGroup(group).formats).map(([name, { size }]) => [name, size]),
  );
}

export async function readPoints(files: PointFiles, group: Group, { radix }: PointFlags): Promise<Points> {
  const { format } = files;
  const { bigint: coordinatesSize, ...sizes } = formatSizes(group, format);

  async function read(input: Input): Promise<{ points: Section | Point[]; count: number; lines?: number[] }> {
    if (input.kind !== "text" && (format !== "bigint" || sizeOf(input.content) > 0)) {
      if (format === "bigint") throw badFile("the bigint format is text, and this file is not");
      return { points: input.content, count: Math.floor(sizeOf(input.content) / sizes[format]) };
    }
    const text = await readText(input);
    const fieldBytes = coordinatesSize / (files.group === "g1" ? 2 : 4);
    const parsed =
      format === "bigint"
        ? parseCoordinates(text, { group: files.group, fieldBytes, radix })
        : parseEncodedPoints(text, format, sizes);
    return { ...parsed, count: parsed.lines.length };
  }

  const parts = [];
  for (const input of files.inputs) {
    parts.push({ name: input.name, ...(await inFile(input.name, () => read(input))) });
  }
  return {
    source: parts.flatMap<Section | Point>((part) => part.points) as Points["source"],
    origins: parts.map(({ name, count, lines }) => ({ name, count, lines })),
  };
}

/** Adds the file, and for text the line, to an error that blames one item. */
export async function blaming<T>(origins: Origin[], work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof MsmError) || error.index === undefined) throw error;
    let index = error.index;
    for (const { name, count, lines } of origins) {
      if (index < count) throw located(lines ? `${name}: line ${lines[index]}` : name, error);
      index -= count;
    }
    throw error;
  }
}
