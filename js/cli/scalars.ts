// From a file of scalars to what the engine takes.

import { badFile, badOption, hasCode, MsmError } from "../errors.ts";
import { readWtns, type Wtns } from "../files/wtns.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { GROUP_ORDERS } from "../manifest.ts";
import { bytesOf, sizeOf } from "../source/file.ts";
import type { Curve, ScalarFormat } from "../types.ts";
import type { WitnessUse } from "./containers.ts";
import { inFile } from "./failure.ts";
import type { ScalarFlags } from "./flags.ts";
import { type Input, parseText, refuseOtherKind } from "./input.ts";
import { parseScalars, type Scalars } from "./text/scalars.ts";

/** What the scalars will meet. A table has no format from which theirs could follow. */
export interface Counterpart {
  curve: Curve;
  defaultFormat?: ScalarFormat;
}

export function readScalars(input: Input, points: Counterpart, flags: ScalarFlags): Promise<Scalars> {
  return inFile(input.name, async () => {
    const scalars = await decode(input, points, flags);
    if (!scalars.scalarFormat) {
      throw badOption(
        "the byte order of these scalars is unknown; give --scalar-format le, be or montgomery",
      );
    }
    return scalars;
  });
}

/** The part of a witness that meets a section of a Groth16 key. Other scalars are left as they are. */
export function partOfWitness(scalars: Scalars, { nVars, start }: WitnessUse): Scalars {
  const { bytes, lines, isWitness } = scalars;
  const count = bytes.length / SCALAR_BYTES;
  if (count === nVars) {
    return { ...scalars, bytes: bytes.subarray(start * SCALAR_BYTES), lines: lines?.slice(start) };
  }
  if (count === 0 || !Number.isInteger(count) || (!isWitness && count === nVars - start)) return scalars;
  throw anotherCircuit(count, `the key has ${nVars} wires`);
}

/** Refuses the counts for which the engine's advice, to give an offset, would lead to a meaningless sum. */
export function checkCount({ bytes, isWitness }: Scalars, points: number, isQuotient: boolean): void {
  const count = bytes.length / SCALAR_BYTES;
  if (count === points || !Number.isInteger(count)) return;
  if (count === 0)
    throw new MsmError("BAD_LENGTH", `it is empty, and there are ${points} points to multiply`);
  if (isQuotient) {
    throw new MsmError(
      "BAD_LENGTH",
      `it has ${count} scalars, and section h has ${points} points, which meet the quotient and not a witness`,
    );
  }
  if (isWitness) throw anotherCircuit(count, `there are ${points} points`);
}

function anotherCircuit(count: number, counterpart: string): MsmError {
  return new MsmError(
    "BAD_LENGTH",
    `this witness has ${count} values, and ${counterpart}: it belongs to another circuit, or to another build of it`,
  );
}

async function decode(
  input: Input,
  { curve, defaultFormat }: Counterpart,
  flags: ScalarFlags,
): Promise<Scalars> {
  if (sizeOf(input.content) === 0) return { bytes: new Uint8Array(), scalarFormat: "le" };
  switch (input.kind) {
    case "text":
      return parseText(input, (text) =>
        parseScalars(text, { ...flags, order: GROUP_ORDERS[curve], defaultFormat }),
      );
    case "binary":
      if (sizeOf(input.content) % SCALAR_BYTES !== 0) await refuseOtherKind(input);
      return { bytes: await bytesOf(input.content), scalarFormat: flags.scalarFormat ?? defaultFormat };
    case "wtns":
      return readWitness(input, curve, flags);
    default:
      throw badFile(`this is a ${input.kind} file, which holds points, not scalars`);
  }
}

/** The reader tells what a header claims, and in a damaged file it may take values for a header. */
export function wtnsOf({ content }: Input): Promise<Wtns> {
  return readWtns(content).catch((error) => {
    if (!hasCode(error, "BAD_FILE")) throw error;
    throw badFile("this wtns file is cut short, damaged, or for a curve that is not supported");
  });
}

async function readWitness(input: Input, wanted: Curve, flags: ScalarFlags): Promise<Scalars> {
  const { curve, scalarFormat, scalars } = await wtnsOf(input);
  if (curve !== wanted) throw badFile(`the witness is for ${curve}, and the points are on ${wanted}`);
  if (flags.scalarFormat && flags.scalarFormat !== scalarFormat) {
    throw badOption(`a witness is ${scalarFormat}, not ${flags.scalarFormat}; leave --scalar-format out`);
  }
  return { bytes: scalars, scalarFormat, isWitness: true };
}
