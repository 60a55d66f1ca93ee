// Numbers in text. A wrong guess would give a wrong point without any error, so what can be read in
// two ways is refused.

import { excerpt, hexDigits } from "../../files/text.ts";
import { lineError, type Word } from "./rows.ts";

/** How to read numbers that have no 0x. */
export type Radix = 10 | 16;

export interface NumberList {
  values: bigint[];
  /** Whether all are hex of exactly the full width, as a dump of bytes would be too. */
  isFullWidthHex: boolean;
}

/** Also as JavaScript prints a BigInt, and as Python prints a whole float. */
const DECIMAL = /^\+?(\d+)(?:n|\.0)?$/;
const EXPONENT = /^[+-]?(?:\d*[.,]\d+e[+-]?|\d+e[+-]|[1-9]e)\d{1,3}$/i;
const PREFIX = /^0x/i;
const BINARY = /^0b[01]+$/i;
/** The most digits that a program prints for a double before it pads with zeros. */
const DOUBLE_DIGITS = 17;

/** Reads numbers of at most `width` bytes. */
export function parseNumbers(words: Word[], width: number, given?: Radix): NumberList {
  const unprefixed = words.filter((word) => !PREFIX.test(word.text));
  const radix = given ?? inferRadix(unprefixed, width);
  const limit = 1n << BigInt(8 * width);
  const values = words.map((word) => {
    const isHex = radix === 16 || PREFIX.test(word.text);
    // BigInt is slow on very long input, and three digits a byte suffice in either radix.
    const digits = (isHex ? hexDigitsOf(word) : decimalDigitsOf(word)).replace(/^0+(?=.)/, "");
    const value = digits.length > 3 * width ? limit : BigInt(isHex ? `0x${digits}` : digits);
    if (value >= limit) throw lineError(word.line, `${excerpt(word.text)} does not fit in ${width} bytes`);
    if (!isHex) checkPrecision(word, digits, value);
    return value;
  });
  const isFullWidthHex =
    (radix === 16 || unprefixed.length === 0) &&
    words.every((word) => word.text.replace(PREFIX, "").length === 2 * width);
  return { values, isFullWidthHex };
}

export function hexDigitsOf(word: Word): string {
  return hexDigits(word.text) ?? refuse(word, "hex");
}

function decimalDigitsOf(word: Word): string {
  return DECIMAL.exec(word.text)?.[1] ?? refuse(word, "a whole number in decimal or hex");
}

function refuse({ text, line }: Word, expected: string): never {
  const shown = excerpt(text);
  if (EXPONENT.test(text)) {
    throw lineError(
      line,
      `${shown} has an exponent and may have lost precision; write every digit, in quotes`,
    );
  }
  if (/^[-\u2212](0x)?[\da-f]+$/i.test(text)) {
    throw lineError(line, `${shown} is negative; write the modulus minus its magnitude`);
  }
  throw lineError(line, `${shown} is not ${expected}; start a line with "# " to have it skipped`);
}

function inferRadix(words: Word[], width: number): Radix {
  const numerals = words.filter(({ text }) => hexDigits(text) && !EXPONENT.test(text));
  const isFullWidth = ({ text }: Word) => text.length === 2 * width;
  const isPlain = ({ text }: Word) => !/[a-f]/i.test(text);
  const lettered = numerals.find((word) => !isPlain(word));
  const doubtful = numerals.filter((word) => isPlain(word) && !/^0*\d$/.test(word.text));
  const fix = "add 0x, or give --radix 10 or --radix 16";

  const binary = numerals.find((word) => BINARY.test(word.text) && !isFullWidth(word));
  if (binary) {
    throw lineError(
      binary.line,
      `${excerpt(binary.text)} is ambiguous: write it in decimal if it is binary, or give --radix 16 if it is hex`,
    );
  }
  if (lettered) {
    // One typing error in a decimal file must not turn all of it into hex.
    const short = doubtful.find((word) => !isFullWidth(word));
    if (!short) return 16;
    throw lineError(
      short.line,
      `${excerpt(short.text)} is ambiguous: it could be decimal, but ${excerpt(lettered.text)} on line ${lettered.line} is hex; ${fix}`,
    );
  }
  const allFullWidth = numerals.length > 0 && numerals.every(isFullWidth);
  const padded = doubtful.find((word) => allFullWidth || word.text.startsWith("0"));
  if (padded) throw lineError(padded.line, `${excerpt(padded.text)} is ambiguous: decimal or hex; ${fix}`);
  return allFullWidth ? 16 : 10;
}

/** A large JSON number is taken only if it cannot have come from a double. */
function checkPrecision(word: Word, digits: string, value: bigint): void {
  const isFloat = word.text.endsWith(".0");
  if (value <= Number.MAX_SAFE_INTEGER || word.text.endsWith("n") || !(word.isJsonNumber || isFloat)) return;
  if (isFloat || /^0*$/.test(digits.slice(DOUBLE_DIGITS)) || BigInt(Number(value)) === value) {
    throw lineError(
      word.line,
      `the number ${excerpt(word.text)} is above 2^53 and may have lost precision; write it exactly, in quotes`,
    );
  }
}
