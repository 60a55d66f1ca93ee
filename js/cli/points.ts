// From the files that --points names to what the engine takes.

import { badFile, badOption, MsmError } from "../errors.ts";
import { type Section, sizeOf } from "../source/file.ts";
import type { Curve, Format, Group, GroupName, Point } from "../types.ts";
import { type ChosenSection, chooseSection, readPointContainer } from "./containers.ts";
import { descriptionOf, formatOf } from "./engine.ts";
import { flagOf, inFile, located } from "./failure.ts";
import type { PointFlags } from "./flags.ts";
import { type Input, openInput, parseText, refuseOtherKind } from "./input.ts";
import { parseCoordinates, parseEncodedPoints } from "./text/points.ts";

export interface PointFiles {
  curve: Curve;
  group: GroupName;
  format: Format;
  inputs: Input[];
  /** If the points are just one section of a Groth16 key. */
  meets?: ChosenSection["meets"];
}

/** Where items came from, for messages: a file, how many it held and, for text, their lines. */
export interface Origin {
  name: string;
  count: number;
  lines?: number[];
}

export interface PointFile extends Origin {
  points: Section | Point[];
}

/** Opens the files, and settles the curve, group and format between them and the flags. */
export async function openPointFiles(flags: PointFlags): Promise<PointFiles> {
  const known = { curve: flags.curve, group: flags.group, format: flags.format };
  const inputs: Input[] = [];
  const sections: ChosenSection[] = [];
  for (const path of flags.points) {
    const input = await openInput(path, "points", flags.binary);
    const section = await inFile(input.name, () => sectionOf(input, flags, known));
    inputs.push(section ? { ...input, kind: "binary", content: section.content } : input);
    if (!section) continue;
    sections.push(section);
    Object.assign(known, { curve: section.curve, group: section.group, format: section.format });
  }
  if (sections.length === 0 && (flags.section ?? flags.lagrange) !== undefined) {
    await inFile(inputs[0].name, () => refuseOtherKind(inputs[0]));
    throw badOption(
      `${inputs[0].name} is not a zkey, a ptau, a KZG setup or halo2's params, so it has no sections`,
    );
  }
  const { curve, group = "g1", format } = known;
  if (!curve || !format) {
    throw badOption(`${curve ? "--format" : "--curve"} is required: a plain list of points does not tell it`);
  }
  return { curve, group, format, inputs, meets: inputs.length === 1 ? sections[0]?.meets : undefined };
}

async function sectionOf(input: Input, flags: PointFlags, known: object): Promise<ChosenSection | undefined> {
  if (input.kind === "wtns") throw badFile("this is a witness, which holds scalars; give it to --scalars");
  if (input.kind === "table") throw badFile('this is a table; give it to "run --table"');
  // Those parameters have no mark, so a plain list may look like them.
  if (input.kind === "halo2-params" && flags.format && flags.section === undefined) return undefined;
  const container = await readPointContainer(input, flags.curve);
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
      throw badOption(`its ${name} is ${actual}, not ${given}; leave ${flagOf(name)} out`);
    }
  }
}

export async function readPoints(
  files: PointFiles,
  group: Group,
  { radix }: PointFlags,
): Promise<PointFile[]> {
  const { format } = files;
  const { size } = formatOf(group, format);
  const { fieldBytes, formats } = descriptionOf(group);
  const byteFormats = Object.entries(formats).filter(([name]) => name !== "bigint");
  const sizes = Object.fromEntries(byteFormats.map(([name, found]) => [name, found.size]));

  async function read(input: Input): Promise<Omit<PointFile, "name">> {
    if (input.kind !== "text" && (format !== "bigint" || sizeOf(input.content) > 0)) {
      if (format === "bigint") throw badFile("the bigint format is text, and this file is not");
      return { points: input.content, count: Math.floor(sizeOf(input.content) / size) };
    }
    const parsed = await parseText(input, (text) =>
      format === "bigint"
        ? parseCoordinates(text, { group: files.group, fieldBytes, radix })
        : parseEncodedPoints(text, format, sizes),
    );
    return { ...parsed, count: parsed.lines.length };
  }

  const parts: PointFile[] = [];
  for (const input of files.inputs) {
    parts.push({ name: input.name, ...(await inFile(input.name, () => read(input))) });
  }
  return parts;
}

/** Adds the file, and for text the line, to an error that blames one item. */
export function blamed(origins: Origin[], error: unknown): unknown {
  if (!(error instanceof MsmError) || error.index === undefined) return error;
  let index = error.index;
  for (const { name, count, lines } of origins) {
    if (index < count) return located(lines ? `${name}: line ${lines[index]}` : name, error);
    index -= count;
  }
  return error;
}

export function blaming<T>(origins: Origin[], work: Promise<T>): Promise<T> {
  return work.catch((error) => Promise.reject(blamed(origins, error)));
}
