/** Errors in a visitor's words. The library's own messages are for developers, and become the details. */

import { type ErrorCode, MsmError } from "msm-wasm";
import { byteSize, messageOf } from "./format.ts";

export interface Failure {
  text: string;
  details?: string;
}

/** An error whose message is meant for the visitor. */
export class VisitorError extends Error {}

const DAMAGED = "One of the files is damaged, or is not of the kind that its place asks for.";

const WORDS: Partial<Record<ErrorCode, string>> = {
  UNSUPPORTED: "This browser cannot run with these options here. Set the backend and the mode to Auto.",
  LOAD_FAILED: "A part of the page did not arrive. Check your connection, and run again.",
  OUT_OF_MEMORY: "This device has too little memory for it. Close other tabs, or choose something smaller.",
  WORKER_FAILED: "The browser ended a part of the work, perhaps to save memory. Run again.",
  BAD_INPUT: "The input does not fit the circuit, or states something untrue.",
  BAD_WITNESS: "The witness or the input does not fit this key, or states something untrue.",
  BAD_OPTION:
    "These files and options do not go together. A key that holds no circuit needs one beside its input.",
  BAD_FILE: DAMAGED,
  BAD_LENGTH: DAMAGED,
  BAD_ENCODING: DAMAGED,
  NOT_ON_CURVE: DAMAGED,
  NOT_IN_SUBGROUP: DAMAGED,
  SCALAR_OUT_OF_RANGE: DAMAGED,
};

function wordsFor(error: unknown): string | undefined {
  if (error instanceof RangeError) return WORDS.OUT_OF_MEMORY;
  if (!(error instanceof MsmError)) return;
  const { code, needed, allowed, cause } = error;
  // The engine passes on what the page's own download has told it.
  if (cause instanceof VisitorError) return cause.message;
  return needed && allowed
    ? `It needs ${byteSize(needed)}, over the limit of ${byteSize(allowed)}.`
    : WORDS[code];
}

export function explain(error: unknown): Failure {
  if (error instanceof VisitorError)
    return { text: error.message, details: error.cause === undefined ? undefined : messageOf(error.cause) };
  return {
    text: wordsFor(error) ?? "Something went wrong that should not. Please report it.",
    details: messageOf(error),
  };
}
