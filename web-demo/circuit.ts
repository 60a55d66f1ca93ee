import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Plugin } from "vite";
import { root } from "../scripts/lib/paths.mjs";
import { compileCircuit } from "../tooling/circom.ts";
import { makeKey } from "../tooling/keys.ts";

const MODULE = "virtual:circuit";
const SOURCES = join(import.meta.dirname, "circuit");
const FOLDER = join(root, "build", "page-circuit");

/** The paths of a proving key, a witness module and an input. */
export type CircuitFiles = Record<"key" | "circuit" | "input", string>;

/** Compiles the built-in circuit. Its key takes longer, and is kept for as long as the constraints stay the same. */
export async function buildCircuit(): Promise<CircuitFiles> {
  const { r1cs, wasm } = await compileCircuit(join(SOURCES, "notes.circom"), FOLDER);
  const constraints = readFileSync(r1cs);
  const keyFolder = join(FOLDER, createHash("sha256").update(constraints).digest("hex"));
  const key = join(keyFolder, "notes.zkey");
  if (!existsSync(key)) {
    mkdirSync(keyFolder, { recursive: true });
    writeFileSync(key, await makeKey(constraints));
  }
  return { key, circuit: wasm, input: join(SOURCES, "input.json") };
}

/** Puts the input and a packed key that holds the circuit in the site, and tells the page their addresses and size. */
export async function circuitPlugin({ key, circuit, input }: CircuitFiles): Promise<Plugin> {
  const { packKey } = await import("msm-wasm/groth16");
  const packed = await buffer(await packKey(key, { circuit }));
  const folder = join(FOLDER, createHash("sha256").update(packed).digest("hex"));
  const files = { key: join(folder, "circuit.pack"), input };
  mkdirSync(folder, { recursive: true });
  writeFileSync(files.key, packed);
  const source = [
    ...Object.entries(files).map(([name, path]) => `import ${name} from ${JSON.stringify(`${path}?url`)};`),
    `export const urls = { ${Object.keys(files)} };`,
    `export const bytes = ${packed.length + statSync(input).size};`,
  ].join("\n");
  return {
    name: "circuit",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load: (id) => (id === `\0${MODULE}` ? source : undefined),
  };
}
