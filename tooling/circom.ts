import { execFile } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { SNARKJS_NAMES, type SnarkjsCurve } from "../js/manifest.ts";

export interface CircomOptions {
  curve?: SnarkjsCurve | undefined;
  /** circom's --O level. */
  optimization?: 0 | 1 | 2 | undefined;
  /** A version of npm's circom2 to fetch, in place of the one that is installed. */
  packageVersion?: string | undefined;
}

/** Paths. `generator` is circom's own script, which takes the module, an input file and the file to write. */
export interface Compiled {
  r1cs: string;
  wasm: string;
  generator: string;
}

/** Compiles a `.circom` file into `folder`. */
export async function compileCircuit(
  source: string,
  folder: string,
  { curve = "bn254", optimization = 2, packageVersion }: CircomOptions = {},
): Promise<Compiled> {
  await mkdir(folder, { recursive: true });
  const [command, ...compiler] = packageVersion
    ? ["npm", "exec", "--yes", "--", `circom2@${packageVersion}`]
    : [process.execPath, createRequire(import.meta.url).resolve("circom2/cli.js")];
  // The oldest compilers have no --prime.
  const prime = curve === "bn254" ? [] : ["--prime", SNARKJS_NAMES[curve]];
  const flags = ["--r1cs", "--wasm", `--O${optimization}`, ...prime, "--output", resolve(folder)];
  // The compiler's file system is a sandbox, and from the root every path lies inside it.
  await promisify(execFile)(command, [...compiler, resolve(source), ...flags], { cwd: resolve("/") });
  const name = basename(source, ".circom");
  const wasm = resolve(folder, `${name}_js`, `${name}.wasm`);
  return {
    r1cs: resolve(folder, `${name}.r1cs`),
    wasm,
    generator: join(dirname(wasm), "generate_witness.js"),
  };
}
