// Items one a line, perhaps under a header and a title.

import { CsvError, parse } from "csv-parse/sync";
import { hexDigits } from "../../files/text.ts";
import type { Radix } from "./numbers.ts";
import { lineError, type Row, unquoted } from "./rows.ts";

export interface Columns {
  /** What a header's name stands for, such as "x" for "point_x". */
  meaningOf(name: string): string | undefined;
  /** The sets of columns that make an item, each in the order wanted. The first that the header has is taken. */
  choices: string[][];
}

const DELIMITERS = ["\t", ";", ","];
const DELIMITER = /[\t;,]/;
const NUMBER = /\b\d/;
const HEAD_CHARACTERS = 4096;
/** With more digits, it is a number with a typing error. */
const NAME = /^\p{L}\D*\d{0,3}\D*$/u;
/** What programs print in place of a value, or a letter typed for a digit. Skipping it would shift the others. */
const NO_NAME = /^(?:(?:nan|n\/?a|null|nil|none|undefined|inf|infinity|true|false|error)$|[oil][\dx])/i;

export function oneColumn(names: RegExp): Columns {
  return { meaningOf: (name) => (names.test(name) ? "item" : undefined), choices: [["item"]] };
}

export function splitTable(text: string, columns: Columns, radix?: Radix): Row[] {
  const { header, below } = findHeader(text, columns, radix);
  // Under a header a cell's place counts, so only the delimiter that it shares with its rows may split them.
  const delimiter = DELIMITERS.find((each) => header?.text.includes(each) && below?.text.includes(each));
  const rows = records(text, header?.line ?? 1, delimiter);
  return header ? select(rows, columns, !DELIMITER.test(header.text)) : rows;
}

/** Of the lines at the top that begin with a name, the header is the last that names the columns, or else the last. */
function findHeader(text: string, columns: Columns, radix: Radix | undefined) {
  const lines = text
    .slice(0, HEAD_CHARACTERS)
    .split("\n")
    .map((each, i) => ({ text: each, line: i + 1, word: /[^\s,;"']+/.exec(each)?.[0] ?? "" }))
    .filter(({ word }) => word);
  const isName = (word: string) =>
    NAME.test(word) && !NO_NAME.test(word) && (radix === 10 || !hexDigits(word));
  const namesColumns = ({ text }: { text: string }) =>
    DELIMITER.test(text) && !NUMBER.test(text) && placesIn(text.split(DELIMITER).map(unquoted), columns);
  const firstItem = lines.findIndex((line) => !isName(line.word) && !namesColumns(line));
  const top = firstItem < 0 ? lines : lines.slice(0, firstItem);
  const header = top.findLast(namesColumns) ?? top.at(-1);
  const [first, second] = lines;
  if (!header && first && !radix && mayBeName(first.word, second?.word)) {
    throw lineError(
      first.line,
      'the item is ambiguous: start the line with "# " if it is a header, or give --radix 16 if it is hex',
    );
  }
  return { header, below: header && lines[lines.indexOf(header) + 1] };
}

/** Hex such as `a` or `c0`, unless the line below has hex of just its length. */
function mayBeName(word: string, below = ""): boolean {
  const isLikeBelow = word.length > 1 && below.length === word.length && /^\d*[a-f][\da-f]*$/i.test(below);
  return /^[a-f][\da-f]{0,7}$/i.test(word) && !isLikeBelow;
}

/** Without a delimiter, any will do, spaces too, and an empty cell is none. */
function records(text: string, firstLine: number, delimiter: string | undefined): Row[] {
  const rows: Row[] = [];
  const body = text.split("\n", firstLine - 1).reduce((at, each) => at + each.length + 1, 0);
  try {
    parse(text.slice(body).replace(/^[[(]([^,\n]*,.*)[\])][ ,]*$/gm, "$1"), {
      delimiter: delimiter ?? [...DELIMITERS, " "],
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      on_record(cells: string[], { lines }) {
        const row = cells.map((cell) => ({ text: unquoted(cell), line: firstLine + lines - 1 }));
        const filled = row.filter((word) => word.text);
        // A lone "" is how CSV writes a missing value.
        if (row.length === 1) rows.push(row);
        else if (filled.length > 0) rows.push(delimiter ? row : filled);
        return null;
      },
    });
  } catch (error) {
    // The parser's own message may quote a cell.
    if (!(error instanceof CsvError)) throw error;
    throw lineError((rows.at(-1)?.[0].line ?? firstLine - 1) + 1, "a quote from here on is not closed");
  }
  return rows.slice(0, rows.findLastIndex((row) => row.some((word) => word.text)) + 1);
}

/** Where the columns of an item are, if the names tell. */
function placesIn(names: string[], { meaningOf, choices }: Columns): number[] | undefined {
  const meanings = names.map((name) => meaningOf(name.toLowerCase()));
  const isThereOnce = (wanted: string) => meanings.filter((each) => each === wanted).length === 1;
  return choices.find((choice) => choice.every(isThereOnce))?.map((wanted) => meanings.indexOf(wanted));
}

function select([header, ...rows]: Row[], columns: Columns, mayBeOneName: boolean): Row[] {
  const { line } = header[0];
  const cells = header.map(({ text }) => text);
  // The name of a lone column may have spaces.
  const names = mayBeOneName && rows[0]?.length === 1 ? [cells.join(" ")] : cells;
  const named = names.flatMap((name, place) => (name ? [place] : []));
  const chosen = placesIn(names, columns);
  const fitsInOrder =
    columns.choices.some(({ length }) => length === named.length) && !NUMBER.test(names.join());
  if (!chosen && !(fitsInOrder && rows.length > 0)) {
    throw lineError(
      line,
      'this is not an item, nor a header that tells which columns hold one; start a line with "# " to have it skipped',
    );
  }
  const places = chosen ?? named;
  return rows.map((row) => {
    // pandas numbers the rows in a first column that has no name.
    const isStray = row.some(({ text }, place) => text && place > 0 && !names[place]);
    if (!isStray && named.every((place) => row[place])) return places.map((place) => row[place]);
    throw lineError(
      row[0].line,
      `the values do not fit the ${named.length} names of the header on line ${line}`,
    );
  });
}
