// The wide backend in the browsers that have it. Node computes the answers on another backend.

import { dirname, join } from "node:path";
import { expect, test } from "@playwright/test";
import * as snarkjs from "snarkjs";
import { CURVE_GROUPS, CURVES, SNARKJS_CURVES } from "../../js/manifest.ts";
import { ensureWideFirefox } from "../../scripts/setup/browsers.mjs";
import { runInBrowser } from "../../tooling/run-in-browser.ts";
import { circuit } from "../circuits/index.ts";
import { terminateSnarkjs } from "../snarkjs/circuit.ts";
import { full, root } from "../support/environment.ts";
import { exercise } from "./wide-calls.mjs";

const PAGE = `
import { exercise } from "/tests/wide-calls.mjs";

export default async ({ plan, provers, input }) => {
  const load = (entry) => import("/dist/browser/" + entry + ".js");
  const proofs = [];
  for (const { curve, mode } of provers) {
    const files = "/circuits/chain." + curve;
    const options = { circuit: files + ".wasm", backend: "wide", mode, threads: 2, timeoutMs: 120000 };
    const prover = await (await load("groth16")).createProver(files + ".zkey", options);
    proofs.push({ info: prover.info, ...(await prover.fullProve(input)) });
    await prover.dispose();
  }
  return { proofs, results: await exercise(load, "wide", plan) };
};`;

const modes = full ? ["shared", "sharded", "inline"] : ["shared"];
const curves = full ? CURVES : ["bn254"];
const plan = {
  engines: curves.flatMap((curve) => modes.map((mode) => ({ curve, mode, groups: CURVE_GROUPS[curve] }))),
  hasKzg: full,
};
const provers = plan.engines.filter(({ curve }) => SNARKJS_CURVES.includes(curve));

test.afterAll(terminateSnarkjs);

for (const browser of full ? ["chromium", "firefox"] : ["chromium"]) {
  test(`${browser} gives the sums, transforms and proofs of the other backends`, async () => {
    const { zkey, input } = circuit("chain");
    const { proofs, results } = await runInBrowser(browser, {
      folders: { "/dist/": join(root, "dist"), "/circuits/": dirname(zkey), "/tests/": import.meta.dirname },
      routes: { "/wide.js": PAGE },
      isolated: true,
      module: "/wide.js",
      argument: { plan, provers, input },
      program: browser === "firefox" ? await ensureWideFirefox() : undefined,
    });
    expect(results).toEqual(await exercise((entry) => import(`msm-wasm/${entry}`), "fma", plan));
    expect(proofs.map(({ info }) => info.backend)).toEqual(provers.map(() => "wide"));
    for (const { info, proof, publicSignals } of proofs) {
      const { verificationKey } = circuit("chain", info.curve);
      expect(await snarkjs.groth16.verify(verificationKey, publicSignals, proof)).toBe(true);
    }
  });
}
