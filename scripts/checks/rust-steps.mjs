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

const FORMAT = { name: "rustfmt", command: cargo("fmt --all --check") };

/** Clippy links nothing, so it can do with the standard library as it comes, without atomics. */
const LINT_THREADS = {
  name: "clippy, wasm with threads",
  command: clippy(`--workspace ${ON_WASM} --features msm-wasm/simd,msm-wasm/fma,msm-wasm/threads`),
  env: { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: "-Ctarget-feature=+atomics,+bulk-memory" },
};

const LINT_EVERYTHING = [
  // This one has every adapter. For wasm, Midnight's would need clang.
  { name: "clippy, native", command: clippy("--workspace --all-targets --all-features") },
  {
    name: "clippy, wasm",
    command: clippy(
      `-p msm-core -p msm-wasm ${ON_WASM} --all-targets --features msm-wasm/fma,msm-core/arkworks`,
    ),
  },
];

/** The comparisons with arkworks, on the real kernels. */
const TEST_WASM = {
  name: "cargo test, wasm",
  command: cargo(`test -p msm-core --lib ${ON_WASM} --features fma,arkworks`),
};

/** The same comparisons on 64-bit words. Node has no wide arithmetic, so they run natively. */
const TEST_WIDE = {
  name: "cargo test, wide",
  command: cargo("test -p msm-core --lib --features wide,arkworks field"),
};

/** @param {boolean} full */
const testNative = (full) => ({
  name: "cargo test, native with threads",
  command: cargo(`test -p msm-core -p msm-kernels --features parallel${full ? ",arkworks" : ""}`),
});

/**
 * The checks of all Rust code.
 * @param {boolean} full Whether to include the tests against arkworks and the standalone crates, which take minutes.
 * @returns {Step[]}
 */
export function rustSteps(full) {
  const standalone = ["examples", "bench", "tests"].flatMap(manifestsIn).flatMap((manifest) => {
    const crate = dirname(manifest);
    const format = {
      name: `rustfmt, ${crate}`,
      command: cargo(`fmt --manifest-path ${manifest} --all --check`),
    };
    const lint = {
      name: `clippy, ${crate}`,
      // For other targets, snarkVM compiles a TLS library.
      command: clippy(
        `--manifest-path ${manifest} --all-targets${crate.endsWith("snarkvm") ? ` ${ON_WASM}` : ""}`,
      ),
      // Shares the dependencies that the workspace has already checked.
      env: { CARGO_TARGET_DIR: join(root, "target") },
    };
    return full ? [format, lint] : [format];
  });
  return [
    FORMAT,
    testNative(full),
    ...(full ? [LINT_THREADS, ...LINT_EVERYTHING, TEST_WASM, TEST_WIDE] : []),
    ...standalone,
  ];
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
