/** Turns a circuit's input into named lists of values. No message here shows a value. */

import { MsmError } from "../errors.ts";
import { writeInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { classOf } from "../util/bytes.ts";

/** Past any real circuit. It stops an input that contains itself. */
const DEEPEST_NESTING = 64;

/** An input signal, or a field of a bus, such as `ps[1].x`. */
export interface Signal {
  name: string;
  dimensions: number[];
  values: bigint[];
}

export type CapturedInput = readonly Signal[];

export function badInput(message: string, index?: number): MsmError {
  return new MsmError("BAD_INPUT", message, { index });
}

/** Reads all of an input at once, so that its owner may change it. Its values are still any integers. */
export function captureInput(input: unknown): CapturedInput {
  if (classOf(input) !== "Object") {
    throw badInput(`The input must be an object with a member for each signal, not ${classOf(input)}.`);
  }
  return Object.entries(input as object).flatMap(([name, value]) => signalsOf(name, value, 0));
}

/** The residues of all signals' values in turn. The caller wipes them. */
export function encode(signals: CapturedInput, prime: bigint): Uint32Array<ArrayBuffer> {
  const values = signals.flatMap((signal) => signal.values);
  const view = new DataView(new ArrayBuffer(values.length * SCALAR_BYTES));
  for (const [index, value] of values.entries()) {
    const residue = value < 0n ? prime - 1n - (~value % prime) : value % prime;
    writeInteger(view, index * SCALAR_BYTES, SCALAR_BYTES, residue);
  }
  return new Uint32Array(view.buffer);
}

export function checkBelow(signals: CapturedInput, prime: bigint): void {
  for (const signal of signals) {
    const index = signal.values.findIndex((value) => value >= prime);
    if (index >= 0) {
      throw badValue(
        signal,
        index,
        "is not below the field's order. Pass reduce: true to take it modulo that",
      );
    }
  }
}

function badValue({ name, dimensions }: Signal, index: number, problem: string): MsmError {
  let [place, rest] = ["", index];
  for (const length of [...dimensions].reverse()) {
    [place, rest] = [`[${rest % length}]${place}`, Math.floor(rest / length)];
  }
  return badInput(`The input "${name}${place}" ${problem}.`, index);
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** The integers of a library such as bn.js are objects too, but they can print themselves. */
function isBus(value: unknown): value is object {
  if (classOf(value) !== "Object" || Object.keys(value as object).length === 0) return false;
  return typeof (value as object).toString !== "function" || String(value) === "[object Object]";
}

function signalsOf(name: string, value: unknown, depth: number): Signal[] {
  const dimensions = [];
  let first = value;
  for (; isList(first) && depth + dimensions.length < DEEPEST_NESTING; first = first[0]) {
    dimensions.push(first.length);
  }
  if (depth + dimensions.length >= DEEPEST_NESTING)
    throw badInput(`The input "${name}" is nested too deeply.`);

  if (isBus(first)) {
    const signals: Signal[][] = [];
    forEachItem(name, value, dimensions, (item, path) => {
      if (!isBus(item)) throw badInput(`The input "${path}" must be an object, like the first in its list.`);
      for (const [key, member] of Object.entries(item)) {
        signals.push(signalsOf(`${path}.${key}`, member, depth + 1));
      }
    });
    return signals.flat();
  }
  const signal: Signal = { name, dimensions, values: [] };
  const refuse = (problem: string): MsmError => badValue(signal, signal.values.length, problem);
  forEachItem(name, value, dimensions, (item) => {
    if (Number.isInteger(item) && !Number.isSafeInteger(item)) {
      throw refuse("is a number past 2^53, which may have lost digits. Give a string or a bigint");
    }
    const integer = toInteger(item);
    if (integer === undefined) throw refuse("is no exact integer");
    signal.values.push(integer);
  });
  return [signal];
}

/** A ragged list is refused even if it has the right total, since its values would land in the wrong places. */
function forEachItem(
  path: string,
  value: unknown,
  [length, ...inner]: number[],
  visit: (item: unknown, path: string) => void,
): void {
  const found = isList(value) ? value.length : undefined;
  if (found !== length) {
    const describe = (count?: number): string => (count === undefined ? "no list" : `a list of ${count}`);
    throw badInput(
      `The input "${path}" is ${describe(found)}, and the first at its depth is ${describe(length)}. ` +
        "Nested lists must be regular; a flat list always is.",
    );
  }
  if (!isList(value)) visit(value, path);
  else for (let i = 0; i < length; i++) forEachItem(`${path}[${i}]`, value[i], inner, visit);
}

function toInteger(value: unknown): bigint | undefined {
  try {
    const literal = typeof value === "object" ? String(value) : (value as string | number | bigint | boolean);
    // BigInt takes blank text for 0.
    return typeof literal === "string" && literal.trim() === "" ? undefined : BigInt(literal);
  } catch {
    return undefined;
  }
}
