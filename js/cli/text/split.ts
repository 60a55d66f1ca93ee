import { badFile } from "../../errors.ts";
import { type Columns, splitTable } from "./csv.ts";
import { splitJson } from "./json.ts";
import type { Radix } from "./numbers.ts";
import type { Row } from "./rows.ts";

export const MAX_VALUES = 2 ** 22;
/** Brackets and separators cost the parsers memory too. */
const LIMITS = [
  [/[^\s,;:[\]{}()"']+|""|''/g, MAX_VALUES],
  [/[[{(]/g, MAX_VALUES],
  [/[\s,;]/g, 5 * MAX_VALUES],
] as const;

/** Also a Markdown fence. Without a space, # begins a spreadsheet's error, such as #N/A, in place of a value. */
const QUOTED_OR_COMMENT = /("[^"\n]*")|(?<![\w:])(?:#(?!\S)|\/\/|```).*/g;
/** With the invisible characters that come with pasted text, and the DOS end-of-file mark. */
const SPACES = /[ \f\v\cZ\xa0\u2000-\u200f\u2028-\u202f\u2060\u3000\ufeff]+/g;

/** The items of a text: JSON, or one a line. `isList` tells that it is one array. */
export function split(given: string, columns: Columns, radix?: Radix): { rows: Row[]; isList?: boolean } {
  const text = given
    .replace(/\r\n?/g, "\n")
    .replace(SPACES, " ")
    .replace(/[\u2018\u2019\u201c\u201d]/g, "'")
    .replace(QUOTED_OR_COMMENT, "$1")
    .replace(/^[ \t]+$|^ | $/gm, "");
  checkSize(text);
  return /^\s*(?:[[{]|\([^)]*,)/.test(text) ? splitJson(text) : { rows: splitTable(text, columns, radix) };
}

function checkSize(text: string): void {
  for (const [pattern, most] of LIMITS) {
    pattern.lastIndex = 0;
    for (let count = 1; pattern.test(text); count++) {
      if (count > most) throw badFile(`text may hold ${MAX_VALUES} values; use a binary file for more`);
    }
  }
}
