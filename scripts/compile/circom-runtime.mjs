/** Builds what js/witness/optimize.ts embeds: the linker, and the field runtime for each prime. */
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../lib/paths.mjs";
import { run } from "../lib/process.mjs";
import { WASM_TARGET } from "../setup/rust.mjs";

const FOLDER = join(root, "build", "circom");
/** Where crates/msm-circom-linker/src/runtime.rs has room for the runtime's constants. */
const RUNTIME_FLAGS = ["-Clink-arg=--no-stack-first", "-Clink-arg=--global-base=1024"];

/** The runtimes are in the order of the linker's fingerprints. */
const MODULES = [
  { name: "linker", crate: "msm-circom-linker", features: "", flags: ["-Copt-level=z"] },
  { name: "bn254", crate: "msm-circom", features: "", flags: RUNTIME_FLAGS },
  { name: "bls12-381", crate: "msm-circom", features: "bls12-381", flags: RUNTIME_FLAGS },
];
export const CIRCOM_OUTPUTS = MODULES.map(({ name }) => join(FOLDER, `${name}.wasm`));

/** @param {import("../lib/process.mjs").Environment} env */
export async function compileCircomModules(env) {
  // The folder and flags of the other modules, whose standard library these share.
  const target = join(root, "target", "wasm-unshared");
  mkdirSync(FOLDER, { recursive: true });
  for (const [i, { crate, features, flags }] of MODULES.entries()) {
    await run(
      [
        ...[
          "cargo",
          "rustc",
          "--package",
          crate,
          "--release",
          "--target",
          WASM_TARGET,
          "--features",
          features,
        ],
        ...[
          "--config",
          join(root, ".cargo", "wasm.toml"),
          "--",
          "-Clink-arg=--compress-relocations",
          ...flags,
        ],
      ],
      { env: { ...env, CARGO_TARGET_DIR: target, RUSTC_BOOTSTRAP: "1" } },
    );
    copyFileSync(
      join(target, WASM_TARGET, "release", `${crate.replaceAll("-", "_")}.wasm`),
      CIRCOM_OUTPUTS[i],
    );
  }
}

/**
 * The modules as source, and empty until they are built. The runtimes are nearly the same, which gzip sees only if
 * their pieces take turns, and in hex: in base64 a longer constant changes all that follows.
 */
export function circomSource() {
  const [linker, ...runtimes] = CIRCOM_OUTPUTS.map((path) =>
    existsSync(path) ? readFileSync(path, "hex") : "",
  );
  const pieces = runtimes.map((hex) => hex.match(/.{1,8192}/g) ?? []);
  const length = Math.max(...pieces.map((list) => list.length));
  const rows = Array.from({ length }, (_, row) => pieces.map((list) => list[row] ?? ""));
  return `// Written by scripts/compile/generate.mjs from crates/msm-circom*. Do not edit.
export const LINKER: string = "${linker}";
/** Each row has one piece of every runtime. */
export const RUNTIMES: string[][] = ${JSON.stringify(rows)};
`;
}
