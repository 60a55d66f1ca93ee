import { badInput } from "./input.ts";

/** The start of a string, or a number. */
const TOKEN = /"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
/** Numbers that a double may round: the long and the tiny. */
const AT_RISK = /.{16}|[eE]-/;

/**
 * Reads a circuit's input from JSON text. A bare number that `JSON.parse` might round becomes a string, so
 * that it keeps every digit. Node 20 does not show a reviver the digits.
 */
export function parseInput(text: string): unknown {
  try {
    return JSON.parse(quoteLongNumbers(text.trim()));
  } catch (error) {
    // The parser's own message quotes the text, which is secret.
    throw badInput(error instanceof RangeError ? "The input is too long." : "The input is not valid JSON.");
  }
}

function quoteLongNumbers(text: string): string {
  const tokens = new RegExp(TOKEN);
  let [quoted, copied] = ["", 0];
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === '"') tokens.lastIndex = endOfString(text, tokens.lastIndex);
    else if (AT_RISK.test(token[0])) {
      quoted += `${text.slice(copied, token.index)}"${token[0]}"`;
      copied = tokens.lastIndex;
    }
  }
  return quoted + text.slice(copied);
}

/** A regular expression would take stack for each escape. */
function endOfString(text: string, start: number): number {
  let at = start;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}
