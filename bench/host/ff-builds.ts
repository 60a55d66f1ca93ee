// Builds the Rust programs on ff and group. Each function resolves to the path of what it built.
import { join } from "node:path";
import { root } from "../../scripts/lib/paths.mjs";
import { run } from "../../scripts/lib/process.mjs";
import { ensureClang } from "../../scripts/setup/clang.mjs";
import { WASM_TARGET } from "../../scripts/setup/rust.mjs";
import { memoize } from "../scenario/memoize.ts";
import { rustEnvironment } from "./builds.ts";

/** Where examples/adopt.mjs builds. The peers share its dependencies. */
const TARGET = join(root, "target", "adopt");
const output = (name: string): string => join(TARGET, WASM_TARGET, "release", `${name}.wasm`);

const buildBoth = memoize(async (example: string) =>
  run([process.execPath, join(root, "examples", "adopt.mjs"), example], { env: await rustEnvironment() }),
);

export async function buildProver(
  example: "halo2" | "bellman",
  build: "prover" | "adopted",
): Promise<string> {
  await buildBoth(example);
  return output(`${example}_${build}`);
}

export async function buildFfPeers(): Promise<string> {
  await run(["cargo", "build", "--release", "--target", WASM_TARGET, "--target-dir", TARGET], {
    cwd: join(root, "bench", "peers", "ff"),
    env: { ...(await rustEnvironment()), ...(await ensureClang()) },
  });
  return output("ff_peers");
}
