// What both kinds of text are split into. Any of it may be secret, so a message tells a place and quotes nothing.

import { badFile, type MsmError } from "../../errors.ts";

export interface Word {
  text: string;
  line: number;
  /** Unquoted in JSON, so that it may have passed through a double. */
  isJsonNumber?: boolean;
  /** Its place in a JSON array, from 1, since one line may hold them all. */
  item?: number;
}

/** One item: a scalar, an encoded point, or the coordinates of a point in the order x, y; c0, c1. */
export type Row = Word[];

export function lineError(line: number, problem: string): MsmError {
  return badFile(`line ${line}: ${problem}`);
}

export function wordError({ line, item }: Word, problem: string): MsmError {
  return lineError(line, `${item ? `item ${item}` : "the item"} ${problem}`);
}

export function unquoted(text: string): string {
  return text
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2")
    .trim();
}
