// The header of a CSV file or a spreadsheet's export, any title above it, and the columns that it names.

import { excerpt, hexDigits } from "../../files/text.ts";
import type { Radix } from "./numbers.ts";
import { lineError, parseRows, type Row, type Rows } from "./rows.ts";

export interface Columns {
  /** What a header's name stands for, such as "x" for "point_x". */
  meaningOf(name: string): string | undefined;
  /** The sets of columns that make an item, each in the order wanted. The first that the header has is taken. */
  choices: string[][];
}

interface Header {
  line: number;
  text: string;
}

/** Lines are cut here, since a whole file may be one line. */
const HEAD_CHARACTERS = 4096;
const CELL_SEPARATOR = /[,;\t]/;
const FIRST_WORD = /^[\s,;"'\u201c]*([^\s,;"'\u201d]*)/;
const NO_CONTENT = /^(?:[\s,;]|"")*(?:$|#(?!\S)|\/\/|```)/;
/** What programs print in place of a value. Skipping it would shift all the others. */
const NO_VALUE = /^(?:nan|n\/?a|null|nil|none|undefined|inf|infinity|true|false|error)$/i;
/** Longer, it is a number with a typing error. */
const NAME = /^\p{L}\D*\d{0,3}\D*$/u;
/** A digit typed as the letter that looks like it. */
const MISTYPED = /^[OoIl][\dxX]/;
const LONGEST_HEX_NAME = 8;

export function oneColumn(names: RegExp): Columns {
  return { meaningOf: (name) => (names.test(name) ? "item" : undefined), choices: [["item"]] };
}

/** The items of a text, which may be a table with a header. */
export function parseTable(text: string, columns: Columns, radix?: Radix): Rows {
  const header = findHeader(text, radix);
  if (!header) return parseRows(text);
  const { rows } = parseRows(text, header.line + 1);
  return { rows: select(header, rows, columns), isList: false };
}

/** The last of the lines at the top that begin with a name. */
function findHeader(text: string, radix: Radix | undefined): Header | undefined {
  const lines = text
    .slice(0, HEAD_CHARACTERS)
    .split(/\r\n?|\n/)
    .map((each, i) => ({ text: each, line: i + 1, word: FIRST_WORD.exec(each)?.[1] ?? "" }))
    .filter((each) => !NO_CONTENT.test(each.text));
  const isName = (word: string) =>
    NAME.test(word) && !NO_VALUE.test(word) && !MISTYPED.test(word) && (radix === 10 || !hexDigits(word));
  const firstItem = lines.findIndex(({ word }) => !isName(word));
  const [first, second] = firstItem < 0 ? [] : lines.slice(firstItem);
  const header = firstItem < 0 ? lines.at(-1) : lines[firstItem - 1];
  if (!header && first && !radix && mayBeName(first.word, second?.word)) {
    throw lineError(
      first.line,
      `${excerpt(first.word)} is ambiguous: start the line with "# " if it is a header, or give --radix 16 if it is hex`,
    );
  }
  return header;
}

/** Hex such as `a` or `c0`, unless the line below has hex of just its length. */
function mayBeName(word: string, below = ""): boolean {
  const isLikeBelow = word.length > 1 && below.length === word.length && /^\d*[a-f][\da-f]*$/i.test(below);
  return word.length <= LONGEST_HEX_NAME && /^[a-f][\da-f]*$/i.test(word) && !isLikeBelow;
}

function select({ text, line }: Header, given: Row[], { meaningOf, choices }: Columns): Row[] {
  const names = text
    .split(CELL_SEPARATOR.test(text) || given[0]?.length === 1 ? CELL_SEPARATOR : /\s/)
    .map((cell) => cell.replace(/["'\u201c\u201d]/g, "").trim())
    .filter(Boolean);
  const meanings = names.map((name) => meaningOf(name.toLowerCase()));
  const isThereOnce = (wanted: string) => meanings.filter((each) => each === wanted).length === 1;
  const chosen = choices.find((choice) => choice.every(isThereOnce));
  const fitsInOrder = choices.some((choice) => choice.length === names.length) && !/\b\d/.test(text);
  if (!chosen && !(fitsInOrder && given.length > 0)) {
    throw lineError(
      line,
      `${excerpt(text.trim())} is not an item, nor a header that tells which columns hold one; start a line with "# " to have it skipped`,
    );
  }
  const rows = withoutIndex(given, names.length);
  const ragged = rows.find((row) => row.length !== names.length);
  if (ragged) {
    throw lineError(
      ragged[0].line,
      `there are ${ragged.length} values, and the header on line ${line} names ${names.length}`,
    );
  }
  const places = chosen?.map((wanted) => meanings.indexOf(wanted));
  return places ? rows.map((row) => places.map((place) => row[place]) as Row) : rows;
}

/** pandas numbers the rows in a first column that has no name. */
function withoutIndex(rows: Row[], named: number): Row[] {
  const hasIndex = rows.length > 1 && rows.every((row, i) => row.length > named && row[0].text === `${i}`);
  return hasIndex ? rows.map((row) => row.slice(1) as Row) : rows;
}
