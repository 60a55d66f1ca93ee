import { excerpt } from "../../files/text.ts";
import type { Point } from "../../types.ts";
import { hexDigitsOf, parseNumbers, type Radix } from "./numbers.ts";
import { lineError, parseRows } from "./rows.ts";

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
  const rows = parseRows(text);
  const pointDigits = 2 * sizes[format];
  const lines: number[] = [];
  const items = rows.map((row) => {
    const [word] = row;
    const digits = hexDigitsOf(word);
    if (row.length > 1) {
      throw lineError(
        word.line,
        `an item has ${row.length} values; write one hex point a line, or give --format bigint for coordinates`,
      );
    }
    // A lone item may be the hex of a whole file, with a count in front.
    const isWholeFile = rows.length === 1 && digits.length > 2 * pointDigits && digits.length % 2 === 0;
    if (digits.length % pointDigits !== 0 && !isWholeFile) {
      const fitting = Object.keys(sizes).filter((name) => 2 * sizes[name] === digits.length);
      const hint = fitting.length > 0 ? `; that length fits ${fitting.join(", ")}` : "";
      throw lineError(
        word.line,
        `${excerpt(word.text)} has ${digits.length} hex digits, and a point in the ${format} format has ${pointDigits}${hint}`,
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

/** Points as their affine coordinates. */
export function parseCoordinates(text: string, syntax: CoordinateSyntax): TextPoints<Point[]> {
  const rows = parseRows(text);
  const names = syntax.group === "g1" ? ["x", "y"] : ["x.c0", "x.c1", "y.c0", "y.c1"];
  const misfit = rows.find((row) => row.length !== names.length);
  if (misfit) {
    throw lineError(
      misfit[0].line,
      `a point of ${syntax.group} has ${names.length} numbers (${names.join(", ")}), and this item has ${misfit.length}`,
    );
  }
  const { values } = parseNumbers(rows.flat(), syntax.fieldBytes, syntax.radix);
  const points = rows.map((_, i) => {
    const [a, b, c, d] = values.slice(i * names.length, (i + 1) * names.length);
    return syntax.group === "g1" ? { x: a, y: b } : { x: { c0: a, c1: b }, y: { c0: c, c1: d } };
  });
  return { points, lines: rows.map(([word]) => word.line) };
}
