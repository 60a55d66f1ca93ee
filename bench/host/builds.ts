// Builds the peers and the Rust programs that the suites time. Each function resolves to the path of what it built.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, globSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { cache, root } from "../../scripts/lib/paths.mjs";
import { run, which } from "../../scripts/lib/process.mjs";
import { hasMicromamba, installFromConda } from "../../scripts/setup/conda.mjs";
import { toolchain } from "../../scripts/toolchain.mjs";
import { memoize } from "../scenario/memoize.ts";
import { Unavailable } from "../scenario/results.ts";

const WASM = "wasm32-unknown-unknown";
const TARGET = join(root, "target", "bench");
const PEERS = join(root, "bench", "peers");

export const rustEnvironment = memoize(() => toolchain({ rust: true }));

/** Each program has a folder of its own, so that building one never undoes another. Resolves to that folder. */
async function cargo(cwd: string, folder: string, args: string[], flags = {}): Promise<string> {
  const env = { ...(await rustEnvironment()), CARGO_TARGET_DIR: join(TARGET, folder), ...flags };
  await run(["cargo", ...args, "--release", "--quiet"], { cwd, env });
  return env.CARGO_TARGET_DIR;
}

async function cargoWasm(cwd: string, folder: string, file: string, args: string[]): Promise<string> {
  return join(await cargo(cwd, folder, [...args, "--target", WASM]), WASM, "release", file);
}

export function buildArkworksWasm(): Promise<string> {
  return cargoWasm(join(PEERS, "arkworks"), "arkworks-wasm", "arkworks_peer.wasm", [
    "rustc",
    "--lib",
    "--crate-type",
    "cdylib",
  ]);
}

/** These take minutes, so the program is kept with the tools, under a digest of its sources and the processor. */
export async function buildNativePeers(): Promise<string> {
  const sources = globSync("{arkworks,native}/{Cargo.*,src/*}", { cwd: PEERS }).sort();
  const hash = createHash("sha256").update(cpus()[0].model);
  for (const path of sources) hash.update(readFileSync(join(PEERS, path)));
  const program = join(cache, "peers", `native-${hash.digest("hex").slice(0, 16)}`);
  if (existsSync(program)) return program;
  // arkworks uses its assembly only where the target is known to have ADX and BMI2.
  const flags = { RUSTFLAGS: "-C target-cpu=native", CARGO_TARGET_DIR: join(cache, "peers", "target") };
  const folder = await cargo(join(PEERS, "native"), "native-peers", ["build"], flags);
  copyFileSync(join(folder, "release", "native-peers"), program);
  return program;
}

export async function buildGnark(): Promise<string> {
  if (!which(["go"])) throw new Unavailable("Go is not installed");
  const program = join(TARGET, "gnark-peer");
  await run(["go", "build", "-buildvcs=false", "-o", program], {
    cwd: join(PEERS, "gnark"),
  });
  return program;
}

export function buildField(backend: "simd" | "fma"): Promise<string> {
  return cargoWasm(root, `field-${backend}`, "msm_bench.wasm", [
    "build",
    "--package",
    "msm-bench",
    "--features",
    backend,
  ]);
}

export function buildRustExample(): Promise<string> {
  return cargoWasm(join(root, "examples", "rust"), "rust-example", "msm_example.wasm", ["build"]);
}

export function buildRustGroth16(): Promise<string> {
  return cargoWasm(join(root, "examples", "rust-groth16"), "rust-groth16", "msm_groth16_example.wasm", [
    "build",
  ]);
}

export async function buildOptimisedRustExample(): Promise<string> {
  const optimised = join(TARGET, "rust-example-O3.wasm");
  await run([await ensureWasmOpt(), "-O3", await buildRustExample(), "-o", optimised]);
  return optimised;
}

export const PAGE_SITE = join(root, "web-demo", "dist");

/** In a process of its own, since the page's build rests on this file. */
export async function buildPage(): Promise<string> {
  await run([process.execPath, join(root, "web-demo", "build.ts")]);
  return PAGE_SITE;
}

const BINARYEN = join(cache, "binaryen");

export const findWasmOpt = (): string | undefined => which(["wasm-opt", join(BINARYEN, "bin", "wasm-opt")]);

async function ensureWasmOpt(): Promise<string> {
  if (!findWasmOpt() && hasMicromamba()) await installFromConda(BINARYEN, ["binaryen"]);
  const program = findWasmOpt();
  if (!program) throw new Unavailable("wasm-opt is not installed");
  return program;
}
