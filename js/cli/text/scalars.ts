import { hexDigits } from "../../files/text.ts";
import { SCALAR_BYTES } from "../../input/scalars.ts";
import type { ScalarFormat } from "../../types.ts";
import { oneColumn } from "./csv.ts";
import { hexDigitsOf, parseNumbers, type Radix } from "./numbers.ts";
import { type Row, type Word, wordError } from "./rows.ts";
import { split } from "./split.ts";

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
  const { rows, isList } = split(text, COLUMN, syntax.radix);
  const words = rows.map(onlyWord);
  if (syntax.radix !== 10 && words.length > 0 && words.every(isDump)) {
    const dumps = words.map(hexDigitsOf);
    return {
      bytes: Buffer.from(dumps.join(""), "hex"),
      scalarFormat: syntax.scalarFormat ?? syntax.defaultFormat,
      lines: words.flatMap(({ line }, i) => Array(dumps[i].length / SCALAR_DIGITS).fill(line)),
    };
  }
  const isWitness = isList && words[0]?.text === "1" && !words[0].isJsonNumber;
  return { ...encode(words, syntax), lines: words.map((word) => word.line), isWitness };
}

function encode(words: Word[], syntax: ScalarSyntax): Scalars {
  const { scalarFormat, defaultFormat, radix } = syntax;
  const values = parseSigned(words, syntax);
  const bytes = Buffer.alloc(values.length * SCALAR_BYTES);
  values.forEach((value, i) => {
    bytes.write(value.toString(16).padStart(SCALAR_DIGITS, "0"), i * SCALAR_BYTES, "hex");
  });
  const mayBeBytes = words.every(
    ({ text }) => hexDigits(text)?.length === SCALAR_DIGITS && (radix !== 10 || /^0x/i.test(text)),
  );
  if (mayBeBytes && scalarFormat) return { bytes, scalarFormat };
  if (mayBeBytes && defaultFormat !== "be") checkByteOrder(words, values, reversed(bytes), syntax);
  return { bytes: reversed(bytes), scalarFormat: scalarFormat === "montgomery" ? scalarFormat : "le" };
}

/** A negative number stands for its residue, if the user has asked to reduce. */
function parseSigned(words: Word[], { order, radix, reduce }: ScalarSyntax): bigint[] {
  const isNegative = (word: Word) => MINUS.test(word.text);
  const negative = words.find(isNegative);
  if (!negative) return parseNumbers(words, SCALAR_BYTES, radix);
  if (!reduce) throw wordError(negative, "is negative; give --reduce to take it modulo the group order");
  const magnitudes = words.map((word) => ({ ...word, text: word.text.replace(MINUS, "") }));
  return parseNumbers(magnitudes, SCALAR_BYTES, radix).map((value, i) =>
    isNegative(words[i]) ? (order - (value % order)) % order : value,
  );
}

/** Turns little-endian scalars into big-endian ones, and back. */
export function reversed(scalars: Uint8Array): Buffer {
  const result = Buffer.from(scalars);
  for (let i = 0; i < result.length; i += SCALAR_BYTES) result.subarray(i, i + SCALAR_BYTES).reverse();
  return result;
}

function onlyWord(row: Row): Word {
  if (row.length === 1) return row[0];
  throw wordError(
    row[0],
    `has ${row.length} values; write one scalar a line, or a flat JSON array, with no separators in a number`,
  );
}

/** Several scalars in one hex string, as a KZG blob is written. */
function isDump({ text }: Word): boolean {
  const length = hexDigits(text)?.length ?? 0;
  return length > SCALAR_DIGITS && length % SCALAR_DIGITS === 0 && /^0|[a-f]/i.test(text);
}

/** Full-width hex is taken for numbers only where it cannot be little-endian bytes. */
function checkByteOrder(
  words: Word[],
  values: bigint[],
  swapped: Buffer,
  { order, reduce }: ScalarSyntax,
): void {
  const asBytes = values.map((_, i) =>
    BigInt(`0x${swapped.toString("hex", i * SCALAR_BYTES, (i + 1) * SCALAR_BYTES)}`),
  );
  const differing = words.find((_, i) => values[i] !== asBytes[i]);
  if (!differing || !(reduce || asBytes.every((value) => value < order))) return;
  throw wordError(
    differing,
    "is ambiguous: give --scalar-format be if it is a number, or --scalar-format le if it is little-endian bytes",
  );
}
