// The ways to get Rust and Node on a machine without micromamba, against stand-ins for rustup and npm.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { attempt } from "../../scripts/lib/process.mjs";

/** A machine whose only programs are these shell scripts, each of which logs its calls. */
function machineWith(programs) {
  const home = mkdtempSync(join(tmpdir(), "msm-wasm-machine-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const [bin, cache, log] = ["bin", "cache", "log"].map((name) => join(home, name));
  mkdirSync(bin);
  for (const [name, body] of Object.entries(programs)) {
    const script = `#!/bin/sh\nPATH=/usr/bin:/bin\necho "${name} $*" >> "${log}"\n${body}\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  return {
    cache,
    calls: (start) =>
      readFileSync(log, "utf8")
        .split("\n")
        .filter((line) => line.startsWith(start)),
    /** Runs an expression on the exports of a module of scripts/setup, and prints its value. */
    evaluate(module, expression) {
      const code = `import * as setup from "./scripts/setup/${module}.mjs"; console.log(await ${expression});`;
      return attempt([process.execPath, "--input-type=module", "--eval", code], {
        env: { PATH: bin, MSM_CACHE: cache },
      });
    },
  };
}

const RUSTUP = {
  rustup: `
    libraries="$RUSTUP_HOME/toolchains/$3/lib/rustlib"
    case "$*" in *"--target wasm32-unknown-unknown"*) mkdir -p "$libraries/wasm32-unknown-unknown";; esac
    case "$*" in *rust-src*) mkdir -p "$libraries/src/rust/library";; esac`,
  // Like rustup's proxy, it follows the environment to a toolchain.
  rustc: `
    toolchain="$RUSTUP_HOME/toolchains/$RUSTUP_TOOLCHAIN"
    [ -d "$toolchain/lib" ] || exit 1
    if [ "$1" = --version ]; then echo "rustc $RUSTUP_TOOLCHAIN"; else echo "$toolchain"; fi`,
  cargo: `
    [ -d "$RUSTUP_HOME/toolchains/$RUSTUP_TOOLCHAIN/lib" ] || exit 1
    for folder; do :; done
    name="\${2%@*}"; program="$folder/bin/\${name%-cli}"
    mkdir -p "$folder/bin"
    printf '#!/bin/sh\\necho %s %s\\n' "$name" "\${2#*@}" > "$program"
    chmod +x "$program"`,
};

test("with only rustup, Rust and its tools go to the cache, once", async () => {
  const machine = machineWith(RUSTUP);
  const setUp = () => machine.evaluate("rust", "setup.ensureRust(process.env).then(JSON.stringify)");
  expect((await setUp()).status).toBe(0);

  const { RUSTUP_HOME, PATH } = JSON.parse((await setUp()).output);
  expect(RUSTUP_HOME).toBe(join(machine.cache, "rustup"));
  expect(PATH).toMatch(/wasm-bindgen-[\d.]+\/bin:.*wasm-pack-[\d.]+\/bin:/);
  expect(machine.calls("rustup")).toEqual([
    expect.stringMatching(/^rustup toolchain install .*--no-self-update/),
  ]);
  expect(machine.calls("cargo")).toHaveLength(2);
});

test("with no way to get Rust, the message names the ways", async () => {
  const result = await machineWith({}).evaluate("rust", "setup.ensureRust(process.env)");
  expect(result).toEqual({ status: 1, output: expect.stringContaining("install micromamba or rustup") });
});

test("with only npm, another Node goes to the cache, once", async () => {
  const npm = `
    mkdir -p "$3/node_modules/node/bin"
    printf '#!/bin/sh\\necho v%s.0.0\\n' "\${5#node@}" > "$3/node_modules/node/bin/node"
    chmod +x "$3/node_modules/node/bin/node"`;
  const machine = machineWith({ npm });
  const path = join(machine.cache, "node-18", "node_modules", "node", "bin", "node");
  expect(await machine.evaluate("node", "setup.ensureNode(18)")).toEqual({
    status: 0,
    output: expect.stringContaining(path),
  });
  expect(await machine.evaluate("node", "setup.ensureNode(18)")).toEqual({ status: 0, output: `${path}\n` });
  expect(machine.calls("npm")).toHaveLength(1);
});
