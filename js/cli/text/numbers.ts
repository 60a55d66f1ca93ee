// Numbers in text. A wrong guess would give a wrong point without any error, so what can be read in
// two ways is refused.

import { hexDigits } from "../../files/text.ts";
import { type Word, wordError } from "./rows.ts";

/** How to read numbers that have no 0x. */
export type Radix = 10 | 16;

/** Also as JavaScript prints a BigInt, and as Python prints a whole float. */
const DECIMAL = /^\+?(\d+)(?:n|\.0)?$/;
const EXPONENT = /^[+-]?(?:\d*[.,]\d+e[+-]?|\d+e[+-]|[1-9]e)\d{1,3}$/i;
const PREFIX = /^0x/i;
/** The most digits that a program prints for a double before it pads with zeros. */
const DOUBLE_DIGITS = 17;
const FAULTS: [RegExp, string][] = [
  [/^$/, "is empty"],
  [EXPONENT, "has an exponent and may have lost precision; write every digit, in quotes"],
  [/^[-\u2212](0x)?[\da-f]+$/i, "is negative; write the modulus minus its magnitude"],
  [/^\(.*\)$/, "is ambiguous: a spreadsheet writes a negative number so; leave the brackets out"],
];

/** Reads numbers of at most `width` bytes. */
export function parseNumbers(words: Word[], width: number, radix = inferRadix(words, width)): bigint[] {
  const limit = 1n << BigInt(8 * width);
  return words.map((word) => {
    const isHex = radix === 16 || PREFIX.test(word.text);
    // BigInt is slow on very long input, and three digits a byte suffice in either radix.
    const digits = (isHex ? hexDigitsOf(word) : decimalDigitsOf(word)).replace(/^0+(?=.)/, "");
    const value = digits.length > 3 * width ? limit : BigInt(isHex ? `0x${digits}` : digits);
    if (value >= limit) throw wordError(word, `does not fit in ${width} bytes`);
    if (!isHex && mayBeRounded(word, digits, value)) {
      throw wordError(word, "is above 2^53 and may have lost precision; write every digit, in quotes");
    }
    return value;
  });
}

export function hexDigitsOf(word: Word): string {
  return hexDigits(word.text) ?? refuse(word, "hex");
}

function decimalDigitsOf(word: Word): string {
  return DECIMAL.exec(word.text)?.[1] ?? refuse(word, "a whole number in decimal or hex");
}

function refuse(word: Word, expected: string): never {
  const [, fault] = FAULTS.find(([pattern]) => pattern.test(word.text)) ?? [];
  throw wordError(word, fault ?? `is not ${expected}; start a line with "# " to have it skipped`);
}

function inferRadix(words: Word[], width: number): Radix {
  const numerals = words.filter(({ text }) => /^[\da-f]+$/i.test(text) && !EXPONENT.test(text));
  const isFullWidth = ({ text }: Word) => text.length === 2 * width;
  const binary = numerals.find((word) => /^0b[01]+$/i.test(word.text) && !isFullWidth(word));
  if (binary) {
    throw wordError(
      binary,
      "is ambiguous: write it in decimal if it is binary, or give --radix 16 if it is hex",
    );
  }
  const lettered = numerals.find(({ text }) => /[a-f]/i.test(text));
  const allFullWidth = numerals.length > 0 && numerals.every(isFullWidth);
  // One typing error in a decimal file must not turn all of it into hex.
  const doubtful = numerals
    .filter(({ text }) => /^0*[1-9]\d+$/.test(text))
    .find((word) => (lettered ? !isFullWidth(word) : allFullWidth || word.text.startsWith("0")));
  if (!doubtful) return lettered || allFullWidth ? 16 : 10;
  const doubt = lettered ? `it could be decimal, but line ${lettered.line} has hex` : "decimal or hex";
  throw wordError(doubtful, `is ambiguous: ${doubt}; add 0x, or give --radix 10 or --radix 16`);
}

/** A large JSON number is taken only if it cannot have come from a double. */
function mayBeRounded({ text, isJsonNumber }: Word, digits: string, value: bigint): boolean {
  if (value <= Number.MAX_SAFE_INTEGER || text.endsWith("n")) return false;
  if (text.endsWith(".0")) return true;
  return !!isJsonNumber && (/^0*$/.test(digits.slice(DOUBLE_DIGITS)) || BigInt(Number(value)) === value);
}
