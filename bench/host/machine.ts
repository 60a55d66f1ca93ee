// What a published figure must state beside it.
import { readFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { root } from "../../scripts/lib/paths.mjs";
import { ask } from "../../scripts/lib/process.mjs";
import { findBrowser } from "../../scripts/setup/browsers.mjs";
import { BUN_VERSIONS, bunPath } from "../../scripts/setup/bun.mjs";
import type { Runtime, Suite } from "../scenario/suite.ts";
import { findWasmOpt, rustEnvironment } from "./builds.ts";

const RUNTIME_NAMES = {
  node: "Node",
  chromium: "Chromium",
  firefox: "Firefox",
  webkit: "WebKit",
  bun: "Bun",
};

export const BUN = bunPath(BUN_VERSIONS[BUN_VERSIONS.length - 1]);

const versionIn = (text = ""): string | undefined => text.match(/\d+(\.\d+)*/)?.[0];

export function hardware(): string {
  return `${cpus()[0]?.model.trim() ?? "Unknown CPU"}, ${availableParallelism()} cores, ${process.platform} ${process.arch}`;
}

export function runtimeVersion(runtime: Runtime): { name: string; version: string } {
  const program = runtime === "node" ? process.execPath : runtime === "bun" ? BUN : findBrowser(runtime);
  // WebKit's browser needs a display even for this.
  const display = runtime === "webkit" ? ["xvfb-run", "--auto-servernum"] : [];
  const version = program && versionIn(ask([...display, program, "--version"]));
  return { name: RUNTIME_NAMES[runtime], version: version ?? "of unknown version" };
}

/** The versions of the peers that a suite races, and of the compilers that built them. */
export async function peerVersions({ programs = [], packages = [], crates = [] }: Suite): Promise<string[]> {
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  const after = (name: string, path: string) => versionIn(read(path).split(name)[1]);
  const versions: Record<string, string | undefined> = {};
  for (const name of packages) versions[name] = JSON.parse(read(`node_modules/${name}/package.json`)).version;
  if (programs.includes("arkworks-wasm")) {
    versions.arkworks = after('name = "ark-ec"', "bench/peers/arkworks/Cargo.lock");
  }
  for (const crate of programs.includes("native-peers") ? crates : []) {
    versions[crate] = after(`name = "${crate}"`, "bench/peers/native/Cargo.lock");
  }
  if (programs.includes("gnark")) {
    versions["gnark-crypto"] = after("gnark-crypto", "bench/peers/gnark/go.mod");
    versions.Go = versionIn(ask(["go", "version"]));
  }
  if (programs.includes("rust-example-O3")) {
    versions["wasm-opt"] = versionIn(ask([findWasmOpt() ?? "wasm-opt", "--version"]));
  }
  if (programs.length > 0) versions.Rust = versionIn(ask(["rustc", "--version"], await rustEnvironment()));
  return Object.entries(versions).flatMap(([name, version]) => (version ? [`${name} ${version}`] : []));
}
