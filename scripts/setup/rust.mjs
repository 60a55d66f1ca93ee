import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cache, root } from "../lib/paths.mjs";
import { ask, run, ScriptError, which, withPath } from "../lib/process.mjs";
import { hasMicromamba, installFromConda } from "./conda.mjs";

/** @typedef {import("../lib/process.mjs").Environment} Environment */

export const WASM_TARGET = "wasm32-unknown-unknown";
const RUST_VERSION = "1.96.0";
const WASM_PACK_VERSION = "0.14.0";
const WASM_BINDGEN_VERSION = "0.2.130";

/**
 * `env` with Rust for wasm, wasm-pack and wasm-bindgen on its PATH, each installed if missing.
 * @param {Environment} env
 */
export async function ensureRust(env) {
  // Cargo would use these in place of the flags in .cargo/, which the wasm builds depend on.
  const { RUSTFLAGS: _plain, CARGO_ENCODED_RUSTFLAGS: _encoded, ...rest } = env;
  return ensureWasmBindgen(await ensureWasmPack(await ensureCompiler(rest)));
}

/** @param {Environment} env */
async function ensureCompiler(env) {
  const condaFolder = join(cache, `rust-${RUST_VERSION}`);
  const fromConda = withPath(join(condaFolder, "bin"), env);
  const fromRustup = { ...env, RUSTUP_HOME: join(cache, "rustup"), RUSTUP_TOOLCHAIN: RUST_VERSION };
  const candidates = existsSync(fromRustup.RUSTUP_HOME) ? [env, fromConda, fromRustup] : [env, fromConda];
  const found = candidates.find(hasWasmCompiler);
  if (found) return found;

  if (hasMicromamba()) {
    const rust = ["rust", "rust-src", `rust-std-${WASM_TARGET}`].map((name) => `${name}=${RUST_VERSION}`);
    await installFromConda(condaFolder, [...rust, `wasm-pack=${WASM_PACK_VERSION}`]);
    return fromConda;
  }
  if (which(["rustup"], env)) {
    console.error(`Installing Rust ${RUST_VERSION} into ${fromRustup.RUSTUP_HOME}`);
    const parts = ["--profile", "minimal", "--target", WASM_TARGET, "--component", "rust-src,clippy,rustfmt"];
    await run(["rustup", "toolchain", "install", RUST_VERSION, "--no-self-update", ...parts], {
      env: fromRustup,
    });
    return fromRustup;
  }
  throw new ScriptError(
    `Building msm-wasm needs Rust ${oldestRust()} or later with the ${WASM_TARGET} target and rust-src.\n` +
      "Install that, or install micromamba or rustup, and this script will fetch the rest.",
  );
}

function oldestRust() {
  return readFileSync(join(root, "Cargo.toml"), "utf8").match(/^rust-version = "(.+)"/m)?.[1] ?? RUST_VERSION;
}

/** @param {Environment} env */
function hasWasmCompiler(env) {
  const version = ask(["rustc", "--version"], env)?.split(" ")[1];
  if (!version || version.localeCompare(oldestRust(), "en", { numeric: true }) < 0) return false;
  const libraries = join(ask(["rustc", "--print", "sysroot"], env) ?? "", "lib", "rustlib");
  return [WASM_TARGET, "src/rust/library"].every((part) => existsSync(join(libraries, part)));
}

/** @param {Environment} env */
async function ensureWasmPack(env) {
  if (which(["wasm-pack"], env)) return env;
  const folder = join(cache, `wasm-pack-${WASM_PACK_VERSION}`);
  if (!existsSync(join(folder, "bin", "wasm-pack"))) {
    if (hasMicromamba()) await installFromConda(folder, [`wasm-pack=${WASM_PACK_VERSION}`]);
    else await installFromCrates(folder, `wasm-pack@${WASM_PACK_VERSION}`, env);
  }
  return withPath(join(folder, "bin"), env);
}

/**
 * The program must be of exactly the version of the crate that the wasm is compiled with.
 * @param {Environment} env
 */
async function ensureWasmBindgen(env) {
  const folder = join(cache, `wasm-bindgen-${WASM_BINDGEN_VERSION}`);
  const cached = withPath(join(folder, "bin"), env);
  const found = [env, cached].find(
    (candidate) => ask(["wasm-bindgen", "--version"], candidate)?.split(" ")[1] === WASM_BINDGEN_VERSION,
  );
  if (found) return found;
  await installFromCrates(folder, `wasm-bindgen-cli@${WASM_BINDGEN_VERSION}`, env);
  return cached;
}

/**
 * Compiles a program without optimisation, which saves more time than running it then loses.
 * @param {string} folder
 * @param {string} crate
 * @param {Environment} env
 */
async function installFromCrates(folder, crate, env) {
  console.error(`Compiling ${crate} into ${folder}. This takes a few minutes, once.`);
  await run(["cargo", "install", crate, "--debug", "--force", "--root", folder], {
    env: { ...env, CARGO_PROFILE_DEV_DEBUG: "false" },
  });
}
