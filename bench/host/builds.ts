// Builds the peers and the Rust programs that the suites time. Each function resolves to the path of what it built.
import { join } from "node:path";
import { cache, root } from "../../scripts/lib/paths.mjs";
import { run, which } from "../../scripts/lib/process.mjs";
import { hasMicromamba, installFromConda } from "../../scripts/setup/conda.mjs";
import { toolchain } from "../../scripts/toolchain.mjs";
import { memoize } from "../scenario/memoize.ts";
import { Unavailable } from "../scenario/results.ts";

const WASM = "wasm32-unknown-unknown";
const TARGET = join(root, "target", "bench");
const ARKWORKS = join(root, "bench", "peers", "arkworks");

export const rustEnvironment = memoize(() => toolchain({ rust: true }));

/** Resolves to the files that cargo made last, which are the package's own. */
async function cargo(cwd: string, targetName: string, args: string[], flags = {}): Promise<string[]> {
  const common = ["--release", "--message-format=json-render-diagnostics"];
  const env = { ...(await rustEnvironment()), CARGO_TARGET_DIR: join(TARGET, targetName), ...flags };
  const lines = (await run(["cargo", ...args, ...common], { cwd, env })).split("\n");
  const artifact = lines.findLast((line) => line.startsWith('{"reason":"compiler-artifact"'));
  return JSON.parse(artifact ?? "").filenames;
}

async function cargoWasm(cwd: string, targetName: string, args: string[]): Promise<string> {
  const files = await cargo(cwd, targetName, [...args, "--target", WASM]);
  const wasm = files.find((file) => file.endsWith(".wasm"));
  if (!wasm) throw new Error(`cargo made no wasm file in ${cwd}, only ${files.join(", ")}`);
  return wasm;
}

export function buildArkworksWasm(): Promise<string> {
  return cargoWasm(ARKWORKS, "arkworks-wasm", ["rustc", "--lib", "--crate-type", "cdylib"]);
}

export async function buildArkworksNative(): Promise<string> {
  // arkworks uses its assembly only where the target is known to have ADX and BMI2.
  const flags = { RUSTFLAGS: "-C target-cpu=native" };
  const [program] = await cargo(ARKWORKS, "arkworks-native", ["build", "--bins", "--features", "asm"], flags);
  return program;
}

export async function buildGnark(): Promise<string> {
  if (!which(["go"])) throw new Unavailable("Go is not installed");
  const program = join(TARGET, "gnark-peer");
  await run(["go", "build", "-buildvcs=false", "-o", program], {
    cwd: join(root, "bench", "peers", "gnark"),
  });
  return program;
}

export function buildField(backend: "simd" | "fma"): Promise<string> {
  return cargoWasm(root, `field-${backend}`, ["build", "--package", "msm-bench", "--features", backend]);
}

export function buildRustExample(): Promise<string> {
  return cargoWasm(join(root, "examples", "rust"), "rust-example", ["build"]);
}

export async function buildOptimisedRustExample(): Promise<string> {
  const optimised = join(TARGET, "rust-example-O3.wasm");
  await run([await ensureWasmOpt(), "-O3", await buildRustExample(), "-o", optimised]);
  return optimised;
}

const BINARYEN = join(cache, "binaryen");

export const findWasmOpt = (): string | undefined => which(["wasm-opt", join(BINARYEN, "bin", "wasm-opt")]);

async function ensureWasmOpt(): Promise<string> {
  if (!findWasmOpt() && hasMicromamba()) await installFromConda(BINARYEN, ["binaryen"]);
  const program = findWasmOpt();
  if (!program) throw new Unavailable("wasm-opt is not installed");
  return program;
}
