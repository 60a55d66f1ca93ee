import { dirname, join } from "node:path";
import { expect, test } from "@playwright/test";
import * as snarkjs from "snarkjs";
import { SNARKJS_CURVES } from "../../js/manifest.ts";
import { runInBrowser } from "../../tooling/run-in-browser.ts";
import { circuit } from "../circuits/index.ts";
import { full, root } from "../support/environment.ts";

const PROVING = `
import { createProver } from "/dist/browser/groth16.js";

export default async ({ cases, input }) => {
  const outcomes = [];
  for (const { curve, ...options } of cases) {
    const files = "/circuits/chain." + curve;
    const prover = await createProver(files + ".zkey", { circuit: files + ".wasm", threads: 2, timeoutMs: 120000, ...options });
    outcomes.push({ info: prover.info, ...(await prover.fullProve(input)) });
    await prover.dispose();
  }
  return outcomes;
};`;

const { zkey, input } = circuit("chain");
const site = {
  folders: { "/dist/": join(root, "dist"), "/circuits/": dirname(zkey) },
  routes: { "/proving.js": PROVING },
  isolated: true,
  module: "/proving.js",
};

test.afterAll(() =>
  Promise.all([globalThis.curve_bn128?.terminate(), globalThis.curve_bls12381?.terminate()]),
);

for (const browser of full ? ["chromium", "firefox", "webkit"] : ["chromium"]) {
  test(`snarkjs verifies the proofs of ${browser}`, async () => {
    const backends = full ? ["simd", "portable", ...(browser === "webkit" ? [] : ["fma"])] : ["fma"];
    const cases = (full ? SNARKJS_CURVES : ["bn254"])
      .flatMap((curve) =>
        backends.flatMap((backend) =>
          ["shared", "sharded", "inline"].map((mode) => ({ curve, backend, mode })),
        ),
      )
      .filter(({ backend, mode }) => backend !== "portable" || mode !== "shared");
    const outcomes = await runInBrowser(browser, { ...site, argument: { cases, input } });
    expect(outcomes.map(({ info }) => info)).toMatchObject(cases);
    for (const { info, proof, publicSignals } of outcomes) {
      const { verificationKey } = circuit("chain", info.curve);
      expect(await snarkjs.groth16.verify(verificationKey, publicSignals, proof)).toBe(true);
    }
  });
}
