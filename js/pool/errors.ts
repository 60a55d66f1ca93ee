/** Where an instance's refusals become errors. */
import { MsmError } from "../errors.ts";
import { describeSize } from "../util/bytes.ts";
import { isRefusal, isShortage, type Refusal } from "../wasm/surface.ts";

const DEFAULT_FIX = "Raise maxMemory, dispose of other bases, or split the input.";
export const SCALAR_HINT = "Check the byte order (scalarFormat), or pass reduce: true to take it modulo r.";

/** A shortage keeps its refusal as the cause, from which the job works out what all of it needs. */
export function toError(refusal: Refusal): MsmError {
  if (!isShortage(refusal)) return new MsmError(refusal.code, sentence(refusal.message));
  return outOfMemory(refusal.needed, refusal.allowed, DEFAULT_FIX, refusal);
}

/** The error about one point or scalar. `index` is its place in the caller's input. */
export function faultAt(subject: string, index: number, { code, message }: Refusal, hint?: string): MsmError {
  return new MsmError(code, sentence(`${subject} ${message}`) + (hint ? ` ${hint}` : ""), { index });
}

/** Turns a refusal about one item into its error. The shard counted from the caller's item `first`. */
export function blaming(
  subject: (index: number) => string,
  first = 0,
  hint?: string,
): (thrown: unknown) => never {
  return (thrown) => {
    if (!isRefusal(thrown) || thrown.index === undefined) throw thrown;
    throw faultAt(subject(first + thrown.index), first + thrown.index, thrown, hint);
  };
}

export function outOfMemory(needed: number, allowed: number, fix = DEFAULT_FIX, cause?: Refusal): MsmError {
  const message = `This needs ${describeSize(needed)} of memory, and ${describeSize(allowed)} are allowed. ${fix}`;
  return new MsmError("OUT_OF_MEMORY", message, { needed, allowed, cause });
}

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}
