// The syntax of text input: a JSON array, or one item a line. One lenient grammar reads both, since
// JSON.parse would round large numbers and forget on which line each stood.

import { badFile, type MsmError } from "../../errors.ts";
import { countLineBreaks, excerpt } from "../../files/text.ts";

export interface Word {
  text: string;
  line: number;
  /** Unquoted inside brackets, so that it may have passed through a double. */
  isJsonNumber: boolean;
}

/** One item: a scalar, an encoded point, or the coordinates of a point in the order x, y; c0, c1. */
export type Row = [Word, ...Word[]];

export interface Rows {
  rows: Row[];
  /** Whether the text is one array, rather than lines. */
  isList: boolean;
}

export const MAX_WORDS = 2 ** 22;
/** A list of points, of coordinates, of their two halves. */
const MAX_DEPTH = 3;
const KEYS = [
  ["x", "y"],
  ["c0", "c1"],
];

const QUOTES = "\"'`\u2018\u2019\u201c\u201d";
const PUNCTUATION = "[]{}():,;";
const CLOSERS: Record<string, string> = { "[": "]", "(": ")", "{": "}" };
/** Space, with the invisible characters that come with pasted text, and the DOS end-of-file mark. */
const BLANK = "\\s\\u200b-\\u200f\\u2060\\x1a";
/** Also a Markdown fence. Without a space, # begins a spreadsheet's error, such as #N/A, in place of a value. */
const COMMENT = "(?:#(?!\\S)|//|```).*";
const TOKEN = new RegExp(
  [
    `(?<skip>[${BLANK}]+|${COMMENT})`,
    `[${QUOTES}](?<quoted>[^${QUOTES}\\r\\n]*)[${QUOTES}]`,
    `(?<bare>[^${BLANK}${QUOTES}[\\]{}():,;]+)`,
    "[^]",
  ].join("|"),
  "y",
);

export function lineError(line: number, problem: string): MsmError {
  return badFile(`line ${line}: ${problem}`);
}

/** The items of a text, from a line on. */
export function parseRows(text: string, firstLine = 1): Rows {
  const parser = new Parser(text, firstLine);
  const first = parser.peek();
  const items = first?.mark === "[" ? parser.items(0) : undefined;
  parser.skipSeparators();
  if (items && !parser.peek()) return { rows: items, isList: true };

  // The brackets, if any, held only the first of several lines.
  const rows: Row[] = items ? [rowOf(items.flat(), first?.line ?? 1)] : [];
  for (let next = parser.peek(); next; next = parser.peek()) {
    const row = rows.at(-1);
    const words = parser.value(0);
    if (row?.at(-1)?.line === next.line) append(row, words);
    else rows.push(words);
    parser.skipSeparators();
  }
  return { rows, isList: false };
}

function rowOf(words: Word[], line: number): Row {
  if (words.length === 0) throw lineError(line, "an item is empty");
  return words as Row;
}

function append(row: Word[], words: Word[]): void {
  for (const word of words) row.push(word);
}

interface Token {
  text: string;
  line: number;
  /** The character, if it is punctuation or a stray quote. */
  mark?: string;
  isQuoted: boolean;
}

class Parser {
  readonly #text: string;
  #position: number;
  #line: number;
  #words = 0;
  #next: Token | undefined;

  constructor(text: string, firstLine: number) {
    this.#text = text;
    this.#line = firstLine;
    this.#position =
      new RegExp(`(?:[^\\r\\n]*(?:\\r\\n?|\\n|$)){${firstLine - 1}}`).exec(text)?.[0].length ?? 0;
    this.#next = this.#scan();
  }

  peek(): Token | undefined {
    return this.#next;
  }

  skipSeparators(): void {
    while (this.#accept(",") || this.#accept(";"));
  }

  /** A word, or all the words in a pair of brackets. */
  value(depth: number): Row {
    const token = this.#next;
    if (!token) throw lineError(this.#line, "the text ends where a value should be");
    if (token.mark === "{") return this.#object(depth);
    if (token.mark === "[") return rowOf(this.items(depth).flat(), token.line);
    if (token.mark === "(") return this.#tuple(depth, token.line);
    if (token.mark) {
      const problem = PUNCTUATION.includes(token.mark) ? "stands where a value should be" : "is not closed";
      throw lineError(token.line, `${excerpt(token.text)} ${problem}`);
    }
    if (++this.#words > MAX_WORDS) {
      throw lineError(token.line, `text may hold ${MAX_WORDS} values; use a binary file for more`);
    }
    this.#advance();
    return [{ text: token.text, line: token.line, isJsonNumber: depth > 0 && !token.isQuoted }];
  }

  items(depth: number): Row[] {
    return this.#bracketed(depth, () => this.value(depth + 1));
  }

  #tuple(depth: number, line: number): Row {
    const row = rowOf(this.items(depth).flat(), line);
    if (row.length > 1) return row;
    throw lineError(
      line,
      `${excerpt(`(${row[0].text})`)} is ambiguous: a spreadsheet writes a negative number so; leave the brackets out`,
    );
  }

  #object(depth: number): Row {
    const line = this.#next?.line ?? this.#line;
    const entries = this.#bracketed(depth, () => {
      const [key] = this.value(depth + 1);
      const name = key.text.toLowerCase();
      if (!KEYS.flat().includes(name) || !this.#accept(":")) {
        throw lineError(
          key.line,
          `${excerpt(key.text)} is not a coordinate (x, y, c0 or c1); the file must hold just the list`,
        );
      }
      return [name, this.value(depth + 1)] as const;
    });
    const values = new Map(entries);
    const keys = KEYS.find((pair) => entries.length === 2 && pair.every((key) => values.has(key)));
    if (!keys) throw lineError(line, "an object must have just x and y, or c0 and c1");
    return keys.flatMap((key) => values.get(key) ?? []) as Row;
  }

  #bracketed<T>(depth: number, element: () => T): T[] {
    const { text: opener, line } = this.#advance() as Token;
    if (depth >= MAX_DEPTH) throw lineError(line, "the brackets nest deeper than a list of points does");
    const closer = CLOSERS[opener];
    const elements: T[] = [];
    while (!this.#accept(closer)) {
      if (!this.#next) throw lineError(line, `"${opener}" is never closed; the file may be cut short`);
      elements.push(element());
      const next = this.#next;
      if (next && next.mark !== closer && !this.#accept(",")) {
        throw lineError(next.line, `a comma or "${closer}" should come before ${excerpt(next.text)}`);
      }
    }
    return elements;
  }

  #accept(mark: string): boolean {
    return this.#next?.mark === mark && this.#advance() !== undefined;
  }

  #advance(): Token | undefined {
    const token = this.#next;
    this.#next = this.#scan();
    return token;
  }

  #scan(): Token | undefined {
    for (;;) {
      TOKEN.lastIndex = this.#position;
      const match = TOKEN.exec(this.#text);
      if (!match) return undefined;
      this.#position = TOKEN.lastIndex;
      const { skip, quoted, bare } = match.groups as Record<string, string | undefined>;
      if (skip === undefined) {
        const word = quoted?.trim() ?? bare;
        const mark = word === undefined ? match[0] : undefined;
        return { text: word ?? match[0], line: this.#line, mark, isQuoted: quoted !== undefined };
      }
      this.#line += countLineBreaks(skip);
    }
  }
}
