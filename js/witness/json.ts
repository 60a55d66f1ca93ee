import { badInput } from "./input.ts";

/** A string, so that the digits in it are passed over, or a number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
/** Numbers that a double may round: the long and the tiny. */
const AT_RISK = /^[^"]{16}|^[^"]*[eE]-/;

/**
 * Reads a circuit's input from JSON text. A bare number that `JSON.parse` might round becomes a string, so
 * that it keeps every digit. Node 20 does not show a reviver the digits.
 */
export function parseInput(text: string): unknown {
  const exact = text.trim().replace(TOKEN, (token) => (AT_RISK.test(token) ? `"${token}"` : token));
  try {
    return JSON.parse(exact);
  } catch {
    // The parser's own message quotes the text, which is secret.
    throw badInput("The input is not valid JSON.");
  }
}
