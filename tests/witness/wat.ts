import { readFileSync } from "node:fs";
import loadWabt from "wabt";
import { circuit } from "../circuits/index.ts";

const wabt = await loadWabt();

/** The result has no names. */
export const assemble = (text) => wabt.parseWat("circuit.wat", text).toBinary({}).buffer;

export function disassemble(bytes) {
  const module = wabt.readWasm(bytes, { readDebugNames: true });
  module.applyNames();
  return module.toText({});
}

/** A real module, with a change to its text. */
export function edited(name, pattern, replacement, curve) {
  const text = disassemble(readFileSync(circuit(name, curve).wasm));
  const changed = text.replace(pattern, replacement);
  if (changed === text) throw new Error(`${name} has no ${pattern}`);
  return assemble(changed);
}
