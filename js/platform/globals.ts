import { MsmError } from "../errors.ts";

/** Refuses a host that lacks any of these globals. `fix` is a sentence on how to do without them. */
export function requireGlobals(names: readonly string[], fix?: string): void {
  const missing = names.filter((name) => (globalThis as Record<string, unknown>)[name] === undefined);
  if (missing.length > 0) throw lacking(missing.join(", "), fix);
}

export function lacking(what: string, fix = "Add a polyfill."): MsmError {
  return new MsmError("UNSUPPORTED", `This host lacks ${what}. ${fix}`);
}
