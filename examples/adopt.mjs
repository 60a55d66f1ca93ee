// Usage: node examples/adopt.mjs halo2|bellman
// Builds that prover for wasm twice: as it is, and with msm-core adopted by the proving crate from the registry.
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const CORE = join(ROOT, "crates", "msm-core");
const TARGET = join(ROOT, "target", "adopt");
const WASM = "wasm32-unknown-unknown";

const PROVERS = {
  halo2: { crate: "halo2_proofs", feature: "pasta-curves" },
  bellman: { crate: "bellman", feature: "zkcrypto" },
};

/** @type {(cwd: string, command: string[], env?: object) => string} */
const run = (cwd, [program, ...args], env) =>
  execFileSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });

/**
 * Makes `project` a copy of the example whose proving crate has adopted msm-core.
 * @param {keyof typeof PROVERS} name
 * @param {string} project
 */
function adopt(name, project) {
  const { crate, feature } = PROVERS[name];
  const example = join(ROOT, "examples", name);
  cpSync(example, project, { recursive: true, preserveTimestamps: true });
  const manifest = readFileSync(join(example, "Cargo.toml"), "utf8").replace("-prover", "-adopted");
  writeFileSync(
    join(project, "Cargo.toml"),
    `${manifest}exclude = ["${crate}"]\n\n[patch.crates-io]\n${crate} = { path = "${crate}" }\n`,
  );

  // Patching again would make Cargo compile it all again.
  const [copy, patch] = [join(project, crate), join(example, "msm-core.patch")];
  const applied = join(copy, "applied.patch");
  if (existsSync(applied) && readFileSync(applied).equals(readFileSync(patch))) return;

  /** @type {{ packages: { name: string, manifest_path: string }[] }} */
  const { packages } = JSON.parse(
    run(example, ["cargo", "metadata", "--format-version=1", `--filter-platform=${WASM}`]),
  );
  const [source] = packages.filter(({ name }) => name === crate);
  rmSync(copy, { recursive: true, force: true });
  cpSync(dirname(source.manifest_path), copy, { recursive: true });
  // The patch only adds lines. Within a repository, Git would take its paths from that one's root.
  run(copy, ["git", "apply", "--unidiff-zero", patch], { GIT_CEILING_DIRECTORIES: project });
  appendFileSync(
    join(copy, "Cargo.toml"),
    `\n[dependencies.msm-core]\npath = ${JSON.stringify(CORE)}\nfeatures = ["${feature}"]\n`,
  );
  cpSync(patch, applied);
}

/** @type {(project: string, file: string) => string} */
function build(project, file) {
  run(project, ["cargo", "build", "--release", "--target", WASM, "--target-dir", TARGET]);
  return join(TARGET, WASM, "release", `${file}.wasm`);
}

const name = process.argv[2];
if (name === "halo2" || name === "bellman") {
  adopt(name, join(TARGET, name));
  console.log(build(join(ROOT, "examples", name), `${name}_prover`));
  console.log(build(join(TARGET, name), `${name}_adopted`));
} else {
  console.error("Usage: node examples/adopt.mjs halo2|bellman");
  process.exitCode = 2;
}
