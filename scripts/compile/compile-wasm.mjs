import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { MEMORIES, manifest } from "../lib/manifest.mjs";
import { root } from "../lib/paths.mjs";
import { run, secondsSince } from "../lib/process.mjs";
import { KZG_BUILDS, KZG_SETUP } from "../lib/wasm-builds.mjs";
import { reorderFunctions } from "../reorder/index.mjs";
import { WASM_TARGET } from "../setup/rust.mjs";
import { toolchain } from "../toolchain.mjs";
import { CIRCOM_OUTPUTS, compileCircomModules } from "./circom-runtime.mjs";
import { generateSources } from "./generate.mjs";

/** @typedef {import("../lib/wasm-builds.mjs").WasmBuild} WasmBuild */

/** @param {WasmBuild} build */
const wasmPath = ({ name }) => join(root, "build", "wasm", `${name}.wasm`);
/** @param {WasmBuild} build */
const stampPath = ({ name }) => join(root, "build", "stamps", name);

/**
 * Brings these modules in `build/wasm/`, and their glue in `build/glue/`, up to date.
 * @param {WasmBuild[]} builds
 */
export async function compileWasm(builds) {
  // Cargo keeps only the last curve that it compiled, so it cannot tell which modules are up to date.
  const stamp = hashSources();
  await updateCircomModules(stamp);
  await compileAll(
    builds.filter((build) => build !== KZG_SETUP && !isCurrent(build, stamp)),
    stamp,
  );
  const kzgModules = builds.filter((build) => KZG_BUILDS.includes(build));
  if (kzgModules.length > 0) await updateKzgSetup(kzgModules);
}

/**
 * @param {WasmBuild[]} stale
 * @param {string} stamp
 */
async function compileAll(stale, stamp) {
  if (stale.length === 0) return;
  const env = await toolchain({ rust: true });
  console.error(`Compiling ${stale.length} wasm ${stale.length === 1 ? "module" : "modules"}`);
  for (const folder of ["wasm", "stamps"]) mkdirSync(join(root, "build", folder), { recursive: true });

  // Each kind of memory has its own flags and Cargo folder, so the two compile side by side.
  let failed = false;
  const queues = MEMORIES.map(async (memory) => {
    for (const build of stale.filter((build) => build.memory === memory)) {
      if (failed) return;
      const start = performance.now();
      const compiling = KZG_BUILDS.includes(build) ? compileKzg(build, env) : compile(build, stamp, env);
      await compiling.catch((error) => {
        failed = true;
        throw error;
      });
      writeFileSync(stampPath(build), stamp);
      console.error(`  ${build.name}.wasm (${secondsSince(start)})`);
    }
  });
  await Promise.all(queues);
}

/** @param {string} stamp */
async function updateCircomModules(stamp) {
  const file = join(root, "build", "stamps", "circom");
  if ([file, ...CIRCOM_OUTPUTS].every(existsSync) && readFileSync(file, "utf8") === stamp) return;
  console.error("Compiling the runtime for circom's modules");
  await compileCircomModules(await toolchain({ rust: true }));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, stamp);
}

/**
 * Its points are pinned by hash, so only a change to the pin or to the file's form makes it stale.
 * @param {WasmBuild[]} modules
 */
async function updateKzgSetup(modules) {
  const script = join(root, "scripts", "compile", "kzg-setup.ts");
  const pin = join(root, "js", "kzg", "setup.ts");
  const stamp = createHash("sha256").update(readFileSync(script)).update(readFileSync(pin)).digest("hex");
  if (isCurrent(KZG_SETUP, stamp)) return;
  console.error("Preparing Ethereum's KZG setup");
  generateSources();
  await run(["node", script, wasmPath(KZG_SETUP), ...modules.map(wasmPath)], {
    env: await toolchain({ node: true }),
  });
  writeFileSync(stampPath(KZG_SETUP), stamp);
}

/**
 * @param {WasmBuild} build
 * @param {string} stamp
 */
function isCurrent(build, stamp) {
  const glue = build.curve === "kzg" ? [] : [join(root, "build", "glue", build.memory)];
  const outputs = [wasmPath(build), stampPath(build), ...glue];
  return outputs.every(existsSync) && readFileSync(stampPath(build), "utf8") === stamp;
}

/**
 * @param {WasmBuild} build
 * @param {string} stamp
 * @param {import("../lib/process.mjs").Environment} env
 */
async function compile(build, stamp, env) {
  const { curve, backend, memory } = build;
  const shared = memory === "shared";
  const target = join(root, "target", `wasm-${memory}`);
  const staging = join(target, "pkg");
  const features = [...(backend === "portable" ? [] : [backend]), ...(shared ? ["threads"] : [])];
  rmSync(staging, { recursive: true, force: true });
  await run(
    [
      ...["wasm-pack", "build", "crates/msm-wasm", "--release", "--target", "web", "--mode", "no-install"],
      // wasm-opt would undo the order of the field kernels.
      ...["--no-opt", "--no-pack", "--out-dir", staging, "--"],
      ...configurations(build),
      ...["--no-default-features", "--features", features.join(",")],
    ],
    // Stable Cargo rebuilds the standard library only with this switch.
    { env: { ...env, MSM_CURVE: curve, CARGO_TARGET_DIR: target, RUSTC_BOOTSTRAP: "1" } },
  );
  writeFileSync(wasmPath(build), reorderFunctions(readFileSync(join(staging, "msm_wasm_bg.wasm"))));
  keepGlue(build, stamp, staging);
}

/** @param {WasmBuild} build */
function configurations({ backend, memory }) {
  const names = ["wasm", ...(memory === "shared" ? [memory] : []), ...(backend === "wide" ? [backend] : [])];
  return names.flatMap((name) => ["--config", join(root, ".cargo", `${name}.toml`)]);
}

/**
 * It has no glue, so Cargo alone builds it.
 * @param {WasmBuild} build
 * @param {import("../lib/process.mjs").Environment} env
 */
async function compileKzg(build, env) {
  const target = join(root, "target", "wasm-unshared");
  await run(
    [
      ...["cargo", "rustc", "--package", "msm-kzg", "--release", "--target", WASM_TARGET],
      ...["--features", build.backend === "portable" ? "" : build.backend],
      ...[...configurations(build), "--", "-Clink-arg=--compress-relocations"],
    ],
    { env: { ...env, CARGO_TARGET_DIR: target, RUSTC_BOOTSTRAP: "1" } },
  );
  cpSync(join(target, WASM_TARGET, "release", "msm_kzg.wasm"), wasmPath(build));
}

/**
 * All curves share one glue, so it comes from the module with the most exports: a pairing has some of its own, and
 * a prover more.
 * @param {WasmBuild} build
 * @param {string} stamp
 * @param {string} staging
 */
function keepGlue({ curve, memory }, stamp, staging) {
  const { groups, snarkjsName } = manifest.curves[curve];
  const [folder, rank] = [join(root, "build", "glue", memory), groups.length + Number(Boolean(snarkjsName))];
  const origin = join(folder, "origin.json");
  const kept = existsSync(origin) ? JSON.parse(readFileSync(origin, "utf8")) : {};
  if (kept.stamp === stamp && kept.rank > rank) return;
  cpSync(staging, folder, { recursive: true });
  writeFileSync(origin, JSON.stringify({ stamp, rank }));
}

/** A digest of everything that goes into a module. */
function hashSources() {
  const files = [
    ...["Cargo.toml", "Cargo.lock"].map((name) => join(root, name)),
    ...["crates", ".cargo", "scripts/reorder"].flatMap((name) => sourcesIn(join(root, name))),
    fileURLToPath(import.meta.url),
    join(root, "scripts", "compile", "circom-runtime.mjs"),
  ];
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(`${relative(root, file)}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function sourcesIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !["target", "tests", "tests.rs", "examples", "benches"].includes(name))
    .flatMap((entry) =>
      entry.isDirectory() ? sourcesIn(join(folder, entry.name)) : join(folder, entry.name),
    );
}
