import { excerpt, hexDigits } from "../../files/text.ts";
import { SCALAR_BYTES } from "../../input/scalars.ts";
import type { ScalarFormat } from "../../types.ts";
import { oneColumn, parseTable } from "./columns.ts";
import { type NumberList, parseNumbers, type Radix } from "./numbers.ts";
import { lineError, type Row, type Word } from "./rows.ts";

const SCALAR_DIGITS = 2 * SCALAR_BYTES;
const COLUMN = oneColumn(/^(?:scalar|value|witness)s?$/);
const MINUS = /^[-\u2212](?=[\da-f])/i;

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
  /** Whether they are written as snarkjs writes a witness in JSON: strings, of which the first is "1". */
  isWitness?: boolean;
}

/** Scalars written as numbers, or as the hex of their bytes. */
export function parseScalars(text: string, syntax: ScalarSyntax): Scalars {
  const { rows, isList } = parseTable(text, COLUMN, syntax.radix);
  const words = rows.map(onlyWord);
  const isWitness = isList && words[0]?.text === "1" && !words[0].isJsonNumber;
  return { ...decodeWords(words, syntax), isWitness };
}

function decodeWords(words: Word[], syntax: ScalarSyntax): Scalars {
  const { scalarFormat, defaultFormat } = syntax;
  if (syntax.radix !== 10 && words.length > 0 && words.every(isDump)) {
    const dumps = words.map((word) => hexDigits(word.text) as string);
    return {
      bytes: Buffer.from(dumps.join(""), "hex"),
      scalarFormat: scalarFormat ?? defaultFormat,
      lines: words.flatMap(({ line }, i) => Array(dumps[i].length / SCALAR_DIGITS).fill(line)),
    };
  }

  const { values, isFullWidthHex } = parseSigned(words, syntax);
  const lines = words.map((word) => word.line);
  const bytes = Buffer.alloc(values.length * SCALAR_BYTES);
  values.forEach((value, i) => {
    bytes.write(value.toString(16).padStart(SCALAR_DIGITS, "0"), i * SCALAR_BYTES, "hex");
  });
  if (isFullWidthHex && scalarFormat) return { bytes, scalarFormat, lines };
  if (isFullWidthHex && defaultFormat !== "be") checkByteOrder(words, values, reversed(bytes), syntax);
  return { bytes: reversed(bytes), scalarFormat: scalarFormat === "montgomery" ? scalarFormat : "le", lines };
}

/** A negative number stands for its residue, if the user has asked to reduce. */
function parseSigned(words: Word[], { order, radix, reduce }: ScalarSyntax): NumberList {
  const isNegative = (word: Word) => MINUS.test(word.text);
  const negative = words.find(isNegative);
  if (!negative) return parseNumbers(words, SCALAR_BYTES, radix);
  if (!reduce) {
    throw lineError(
      negative.line,
      `${excerpt(negative.text)} is negative; give --reduce to take it modulo the group order`,
    );
  }
  const magnitudes = words.map((word) => ({ ...word, text: word.text.replace(MINUS, "") }));
  const { values } = parseNumbers(magnitudes, SCALAR_BYTES, radix);
  return {
    values: values.map((value, i) => (isNegative(words[i]) ? (order - (value % order)) % order : value)),
    isFullWidthHex: false,
  };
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
