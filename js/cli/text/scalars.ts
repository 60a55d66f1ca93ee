import { excerpt, hexDigits } from "../../files/text.ts";
import { SCALAR_BYTES } from "../../input/scalars.ts";
import type { ScalarFormat } from "../../types.ts";
import { parseNumbers, type Radix } from "./numbers.ts";
import { lineError, parseRows, type Row, type Word } from "./rows.ts";

const SCALAR_DIGITS = 2 * SCALAR_BYTES;

export interface ScalarSyntax {
  order: bigint;
  radix?: Radix;
  reduce?: boolean;
  /** What the user gave. */
  scalarFormat?: ScalarFormat;
  /** What goes with the format of the points. */
  defaultFormat?: ScalarFormat;
}

export interface Scalars {
  bytes: Uint8Array;
  scalarFormat?: ScalarFormat;
  /** For text, the line of each scalar. */
  lines?: number[];
}

/** Scalars written as numbers, or as the hex of their bytes. */
export function parseScalars(text: string, syntax: ScalarSyntax): Scalars {
  const words = parseRows(text).map(onlyWord);
  const { scalarFormat, defaultFormat } = syntax;
  if (syntax.radix !== 10 && words.length > 0 && words.every(isDump)) {
    const dumps = words.map((word) => hexDigits(word.text) as string);
    return {
      bytes: Buffer.from(dumps.join(""), "hex"),
      scalarFormat: scalarFormat ?? defaultFormat,
      lines: words.flatMap(({ line }, i) => Array(dumps[i].length / SCALAR_DIGITS).fill(line)),
    };
  }

  const { values, isFullWidthHex } = parseNumbers(words, SCALAR_BYTES, syntax.radix);
  const lines = words.map((word) => word.line);
  const bytes = Buffer.alloc(values.length * SCALAR_BYTES);
  values.forEach((value, i) => {
    bytes.write(value.toString(16).padStart(SCALAR_DIGITS, "0"), i * SCALAR_BYTES, "hex");
  });
  if (isFullWidthHex && scalarFormat) return { bytes, scalarFormat, lines };
  if (isFullWidthHex && defaultFormat !== "be") checkByteOrder(words, values, reversed(bytes), syntax);
  return { bytes: reversed(bytes), scalarFormat: scalarFormat === "montgomery" ? scalarFormat : "le", lines };
}

/** Turns little-endian scalars into big-endian ones, and back. */
export function reversed(scalars: Uint8Array): Buffer {
  const result = Buffer.from(scalars);
  for (let i = 0; i < result.length; i += SCALAR_BYTES) result.subarray(i, i + SCALAR_BYTES).reverse();
  return result;
}

function onlyWord(row: Row): Word {
  if (row.length === 1) return row[0];
  throw lineError(
    row[0].line,
    `${excerpt(row[0].text)} is one of ${row.length} values in an item; write one scalar a line, or a flat JSON array, with no separators in a number`,
  );
}

/** Several scalars in one hex string, as a KZG blob is written. */
function isDump({ text }: Word): boolean {
  const length = hexDigits(text)?.length ?? 0;
  return length > SCALAR_DIGITS && length % SCALAR_DIGITS === 0 && /^0|[a-f]/i.test(text);
}

/** Full-width hex is taken for numbers only where it cannot be little-endian bytes. */
function checkByteOrder(words: Word[], values: bigint[], swapped: Buffer, syntax: ScalarSyntax): void {
  const asBytes = values.map((_, i) =>
    BigInt(`0x${swapped.toString("hex", i * SCALAR_BYTES, (i + 1) * SCALAR_BYTES)}`),
  );
  const inRange = (list: bigint[]) => syntax.reduce || list.every((value) => value < syntax.order);
  const differing = words.find((_, i) => values[i] !== asBytes[i]);
  if (!differing || !inRange(asBytes)) return;
  throw lineError(
    differing.line,
    `${excerpt(differing.text)} is ambiguous: give --scalar-format be if it is a number, or --scalar-format le if it is little-endian bytes`,
  );
}
