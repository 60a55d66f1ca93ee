/** A call's arguments as they are now, for a prover that has yet to arrive. */
import { adopt, isUrl } from "../source/kinds.ts";
import { asBytes, classOf } from "../util/bytes.ts";
import { badInput, captureInput } from "../witness/input.ts";
import type { Calls } from "./prover.ts";

/** A key's bytes are read where they are, and an output is the caller's to be filled. */
const ROLES: Partial<Record<keyof Calls, ("input" | "key" | "output" | "value")[]>> = {
  prove: ["key"],
  fullProve: ["input", "value", "key"],
  calculate: ["input", "value", "output"],
  exportVerificationKey: ["key"],
};

/** What has one of these is a source, a signal or a logger, and a copy would not do its work. */
const METHODS = [
  "slice",
  "arrayBuffer",
  "getReader",
  "next",
  "pipe",
  "throwIfAborted",
  "debug",
  "info",
  "warn",
  "error",
  "log",
];

/** Adds to `secrets` each copy of bytes that it makes. */
export function snapshot(name: keyof Calls, args: unknown[], secrets: Uint8Array[]): unknown[] {
  const keep = (bytes: Uint8Array): Uint8Array => secrets[secrets.push(bytes.slice()) - 1];
  return args.map((value, i) => {
    const role = ROLES[name]?.[i];
    if (role === "output") return Object(value).type === "file" ? { ...Object(value) } : value;
    if (role === "input") return copyOfInput(value);
    return copyOf(value, role === "key" ? (bytes) => bytes : keep, new Map());
  });
}

function copyOf(
  value: unknown,
  keep: (bytes: Uint8Array) => Uint8Array,
  seen: Map<unknown, object>,
): unknown {
  const bytes = asBytes(value);
  if (bytes) return keep(bytes);
  if (isUrl(value)) return adopt(value);
  if (!isData(value)) return value;
  if (seen.has(value)) return seen.get(value);
  const copy = Array.isArray(value) ? new Array(value.length) : Object.create(Object.getPrototypeOf(value));
  seen.set(value, copy);
  for (const [key, member] of Object.entries(value)) {
    Object.defineProperty(copy, key, { value: copyOf(member, keep, seen), enumerable: true });
  }
  return copy;
}

function isData(value: unknown): value is object {
  const has = (method: PropertyKey): boolean => typeof Object(value)[method] === "function";
  return (
    Array.isArray(value) || (classOf(value) === "Object" && ![...METHODS, Symbol.asyncIterator].some(has))
  );
}

/** An input may hold any library's integers, which only `captureInput` can read. */
function copyOfInput(input: unknown): object {
  const copy = new Map<string, unknown>();
  for (const { name, dimensions, values } of captureInput(input)) {
    if (copy.has(name)) throw badInput(`The input "${name}" is given twice.`);
    const rest = values.values();
    const nest = ([length, ...inner]: number[]): unknown =>
      length === undefined ? rest.next().value : Array.from({ length }, () => nest(inner));
    copy.set(name, nest(dimensions));
  }
  return Object.fromEntries(copy);
}
