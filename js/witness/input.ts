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
  values: bigint[];
}

export interface Field {
  prime: bigint;
  reduce: boolean;
}

export function badInput(message: string, index?: number): MsmError {
  return new MsmError("BAD_INPUT", message, { index });
}

export function flatten(input: unknown, field: Field): Signal[] {
  if (classOf(input) !== "Object") {
    throw badInput(`The input must be an object with a member for each signal, not ${classOf(input)}.`);
  }
  return Object.entries(input as object).flatMap(([name, value]) => signalsOf(name, value, field, 0));
}

/** The values of all signals in turn. The caller wipes them. */
export function encode(signals: readonly Signal[]): Uint32Array<ArrayBuffer> {
  const values = signals.flatMap((signal) => signal.values);
  const view = new DataView(new ArrayBuffer(values.length * SCALAR_BYTES));
  for (const [index, value] of values.entries())
    writeInteger(view, index * SCALAR_BYTES, SCALAR_BYTES, value);
  return new Uint32Array(view.buffer);
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** The integers of a library such as bn.js are objects too, but they can print themselves. */
function isBus(value: unknown): value is object {
  if (classOf(value) !== "Object" || Object.keys(value as object).length === 0) return false;
  return typeof (value as object).toString !== "function" || String(value) === "[object Object]";
}

function signalsOf(name: string, value: unknown, field: Field, depth: number): Signal[] {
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
        signals.push(signalsOf(`${path}.${key}`, member, field, depth + 1));
      }
    });
    return signals.flat();
  }
  const values: bigint[] = [];
  forEachItem(name, value, dimensions, (item, path) => {
    const refuse = (problem: string): MsmError => badInput(`The input "${path}" ${problem}.`, values.length);
    values.push(toElement(item, field, refuse));
  });
  return [{ name, values }];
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

function toElement(value: unknown, { prime, reduce }: Field, refuse: (problem: string) => MsmError): bigint {
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw refuse("is a number past 2^53, which may have lost digits. Give a string or a bigint");
  }
  const integer = toInteger(value);
  if (integer === undefined) throw refuse("is no exact integer");
  if (integer < 0n) return prime - 1n - (~integer % prime);
  if (integer < prime) return integer;
  if (reduce) return integer % prime;
  throw refuse("is not below the field's order. Pass reduce: true to take it modulo that");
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
