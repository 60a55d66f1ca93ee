import type { Point } from "../../types.ts";
import { oneColumn } from "./csv.ts";
import { hexDigitsOf, parseNumbers, type Radix } from "./numbers.ts";
import { type Word, wordError } from "./rows.ts";
import { split } from "./split.ts";

const HEX_COLUMN = oneColumn(/^(?:point|hex|value)s?$/);
const COORDINATES = {
  g1: [
    ["x", "y", "z"],
    ["x", "y"],
  ],
  g2: [
    ["x.c0", "x.c1", "y.c0", "y.c1", "z.c0", "z.c1"],
    ["x.c0", "x.c1", "y.c0", "y.c1"],
  ],
};

export interface TextPoints<Points> {
  points: Points;
  /** The line of each point. */
  lines: number[];
}

/** Points as the hex of their encoding. `sizes` has the bytes of a point in each of the group's formats. */
export function parseEncodedPoints(
  text: string,
  format: string,
  sizes: Record<string, number>,
): TextPoints<Uint8Array> {
  const { rows } = split(text, HEX_COLUMN, 16);
  const pointDigits = 2 * sizes[format];
  const lines: number[] = [];
  const items = rows.map((row) => {
    const [word] = row;
    const digits = hexDigitsOf(word);
    if (row.length > 1) {
      throw wordError(
        word,
        `has ${row.length} values; write one hex point a line, or give --format bigint for coordinates`,
      );
    }
    // A lone item may be the hex of a whole file, with a count in front.
    const isWholeFile = rows.length === 1 && digits.length > 2 * pointDigits && digits.length % 2 === 0;
    if (digits.length % pointDigits !== 0 && !isWholeFile) {
      const fitting = Object.keys(sizes).filter((name) => 2 * sizes[name] === digits.length);
      const hint = fitting.length > 0 ? `; that length fits ${fitting.join(", ")}` : "";
      throw wordError(
        word,
        `has ${digits.length} hex digits, and a point in the ${format} format has ${pointDigits}${hint}`,
      );
    }
    for (let end = pointDigits; end <= digits.length; end += pointDigits) lines.push(word.line);
    return digits;
  });
  return { points: Buffer.from(items.join(""), "hex"), lines };
}

export interface CoordinateSyntax {
  group: "g1" | "g2";
  /** Bytes of an element of the base field. */
  fieldBytes: number;
  radix?: Radix;
}

/** Points as their affine coordinates, perhaps with the z of snarkjs's JSON. */
export function parseCoordinates(text: string, syntax: CoordinateSyntax): TextPoints<Point[]> {
  const { group, fieldBytes, radix } = syntax;
  const [projective, affine] = COORDINATES[group];
  const table = split(text, { meaningOf: coordinateNamed, choices: COORDINATES[group] }, radix);
  const fits = (row: Word[]) => row.length === affine.length || row.length === projective.length;
  const isLonePoint = table.isList && !table.rows.some(fits) && fits(table.rows.flat());
  const rows = isLonePoint ? [table.rows.flat()] : table.rows;
  const misfit = rows.find((row) => !fits(row));
  if (misfit) {
    throw wordError(
      misfit[0],
      `has ${misfit.length} numbers, and a point of ${group} has ${affine.length} (${affine.join(", ")}), or ${projective.length} with z`,
    );
  }
  const values = parseNumbers(rows.flat(), fieldBytes, radix);
  let end = 0;
  const points = rows.map((row) => {
    end += row.length;
    const [a, b, c, d] = withoutZ(values.slice(end - row.length, end), affine.length, row[0]);
    return group === "g1" ? { x: a, y: b } : { x: { c0: a, c1: b }, y: { c0: c, c1: d } };
  });
  return { points, lines: rows.map(([word]) => word.line) };
}

/** "x" for x or point_x; "x.c0" for x0, x_c0 or x.a0. */
function coordinateNamed(name: string): string | undefined {
  const [, axis, half] = /(?:^|[^a-z])([xyz])(?:[\W_]*[ac]?([01]))?$/.exec(name) ?? [];
  return half ? `${axis}.c${half}` : axis;
}

function withoutZ(numbers: bigint[], affineLength: number, first: Word): bigint[] {
  const affine = numbers.slice(0, affineLength);
  const [z = 1n, imaginary = 0n] = numbers.slice(affineLength);
  if (z === 1n && imaginary === 0n) return affine;
  // Beside other coordinates, a 0 may be a flag that says "not infinity".
  if (z === 0n && imaginary === 0n && affine.every((each) => each <= 1n)) return affine.fill(0n);
  throw wordError(
    first,
    "is ambiguous: its z is not 1, so it may be Jacobian or projective; write affine coordinates, and 0, 1, 0 for infinity",
  );
}
