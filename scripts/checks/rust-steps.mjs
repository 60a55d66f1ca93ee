import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../lib/paths.mjs";
import { WASM_TARGET } from "../setup/rust.mjs";

/** @typedef {import("./steps.mjs").Step} Step */

const ON_WASM = `--target ${WASM_TARGET}`;

/** @param {string} words */
const cargo = (words) => ["cargo", ...words.split(" ")];
/** @param {string} options */
const clippy = (options) => cargo(`clippy ${options} -- --deny warnings`);

/** @type {Step[]} */
const WORKSPACE_STEPS = [
  { name: "rustfmt", command: cargo("fmt --all --check") },
  { name: "clippy, native", command: clippy("--workspace --all-targets --all-features") },
  {
    name: "clippy, wasm",
    command: clippy(
      `-p msm-core -p msm-wasm ${ON_WASM} --all-targets --features msm-wasm/fma,msm-core/arkworks`,
    ),
  },
  {
    name: "clippy, wasm with threads",
    command: clippy(`-p msm-wasm ${ON_WASM} --config .cargo/shared.toml --features simd,threads`),
    // These flags rebuild the standard library, and would evict the other steps' work from a common folder.
    env: { RUSTC_BOOTSTRAP: "1", CARGO_TARGET_DIR: join(root, "target", "clippy-shared") },
  },
  { name: "cargo test, native", command: cargo("test --workspace --features msm-core/arkworks") },
  { name: "cargo test, wasm", command: cargo(`test -p msm-core ${ON_WASM} --features fma,arkworks`) },
];

/**
 * The checks of all Rust code.
 * @param {boolean} full Whether to lint the fixture makers too, whose dependencies take minutes to check.
 * @returns {Step[]}
 */
export function rustSteps(full) {
  const standalone = ["examples", "bench", "tests"].flatMap(manifestsIn).flatMap((manifest) => {
    const crate = dirname(manifest);
    const format = {
      name: `rustfmt, ${crate}`,
      command: cargo(`fmt --manifest-path ${manifest} --check`),
    };
    const lint = {
      name: `clippy, ${crate}`,
      command: clippy(`--manifest-path ${manifest} --all-targets`),
      // Shares the dependencies that the workspace has already checked.
      env: { CARGO_TARGET_DIR: join(root, "target") },
    };
    return full || !crate.startsWith("tests") ? [format, lint] : [format];
  });
  return [...WORKSPACE_STEPS, ...standalone];
}

/**
 * @param {string} folder Relative to the checkout.
 * @returns {string[]}
 */
function manifestsIn(folder) {
  const entries = readdirSync(join(root, folder), { withFileTypes: true });
  if (entries.some(({ name }) => name === "Cargo.toml")) return [join(folder, "Cargo.toml")];
  return entries
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => manifestsIn(join(folder, name)));
}
