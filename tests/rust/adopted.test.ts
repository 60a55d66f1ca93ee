// The provers of examples/adopt.mjs, with and without msm-core. Building and proving take minutes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../../scripts/lib/process.mjs";
import { squaringsKey } from "../../tooling/bellman-key.ts";
import { startProver } from "../../tooling/rust-provers.ts";
import { full, root } from "../support/environment.ts";

describe.runIf(full)("a prover that adopts msm-core", { timeout: 1_800_000 }, () => {
  test.each([
    ["halo2", () => undefined],
    ["bellman", () => squaringsKey(2 ** 16)],
  ])("%s makes the stock prover's proof, which the stock verifier accepts", async (example, makeKey) => {
    const printed = await run([process.execPath, join(root, "examples", "adopt.mjs"), example]);
    const files = printed.match(/^.*\.wasm$/gm).map((path) => readFileSync(path));
    expect(files.map((file) => file.includes("msm_core"))).toEqual([false, true]);

    const key = await makeKey();
    const [stock, adopted] = await Promise.all(
      files.map(async (file) => startProver(await WebAssembly.compile(file), key)),
    );
    const proof = adopted.prove();
    expect(proof).toEqual(stock.prove());
    expect(stock.verify(proof)).toBe(true);
    // In either proof, this negates the first point.
    if (example === "halo2") proof[31] ^= 0x80;
    else proof[0] ^= 0x20;
    expect(stock.verify(proof)).toBe(false);
  });
});
