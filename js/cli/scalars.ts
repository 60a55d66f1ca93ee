// From the file that --scalars names to what the engine takes.

import { readWtns } from "../files/index.ts";
import { badFile, bytesOf } from "../files/source.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { describeGroup } from "../testing/index.ts";
import type { Format, Group } from "../types.ts";
import { inFile, usageError } from "./failure.ts";
import type { ScalarFlags } from "./flags.ts";
import { type Input, readText } from "./input.ts";
import type { PointFiles } from "./points.ts";
import { parseScalars, type Scalars } from "./text/scalars.ts";

/** What the scalars will meet. A table has no format from which theirs could follow. */
export interface Counterpart {
  group: Group;
  format?: Format;
  witness?: PointFiles["witness"];
}

export function readScalars(input: Input, points: Counterpart, flags: ScalarFlags): Promise<Scalars> {
  return inFile(input.name, async () => {
    const scalars = await decode(input, points, flags);
    if (!scalars.scalarFormat) {
      throw usageError(
        "the byte order of these scalars is unknown; give --scalar-format le, be or montgomery",
      );
    }
    return scalars;
  });
}

async function decode(input: Input, points: Counterpart, flags: ScalarFlags): Promise<Scalars> {
  const { order, formats } = describeGroup(points.group);
  const defaultFormat = (points.format && formats[points.format]?.scalarFormat) ?? undefined;
  switch (input.kind) {
    case "text":
      return parseScalars(await readText(input), { ...flags, order, defaultFormat });
    case "binary":
      return { bytes: await bytesOf(input.content), scalarFormat: flags.scalarFormat ?? defaultFormat };
    case "wtns":
      return readWitness(input, points, flags);
    default:
      throw badFile(`this is a ${input.kind} file, which holds points, not scalars`);
  }
}

async function readWitness(
  input: Input,
  { group, witness }: Counterpart,
  flags: ScalarFlags,
): Promise<Scalars> {
  const { curve, scalarFormat, scalars } = await readWtns(input.content);
  const wanted = describeGroup(group).curve;
  if (curve !== wanted) throw badFile(`the witness is for ${curve}, and the points are on ${wanted}`);
  if (flags.scalarFormat && flags.scalarFormat !== scalarFormat) {
    throw usageError(`a witness is ${scalarFormat}, not ${flags.scalarFormat}; leave --scalar-format out`);
  }
  const start = witness && witness.length * SCALAR_BYTES === scalars.length ? witness.start : 0;
  return { bytes: scalars.subarray(start * SCALAR_BYTES), scalarFormat };
}
