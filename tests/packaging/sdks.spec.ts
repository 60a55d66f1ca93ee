// Published SDKs, unchanged, with the package in snarkjs's place.
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";

import { groth16 } from "snarkjs";
import { circuit } from "../circuits/index.ts";
import { full, root, vectorPath, vectors } from "../support/environment.ts";
import { buildWithVite } from "./bundle.ts";
import { test as base, openApp, wasmFiles } from "./fixtures.ts";
import { projectWithSdks } from "./project.ts";
import { endSnarkjs, expectProof, input } from "./proofs.ts";

const test = base.extend({
  project: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      using project = await projectWithSdks();
      await use(project);
    },
    { scope: "worker" },
  ],
});

test.skip(!full, "It installs the SDKs, so it runs in `npm run test:full`.");
test.afterAll(endSnarkjs);

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

test("every snarkjs of the project is this package", ({ project }) => {
  const { packages } = readJson(project.path("package-lock.json"));
  const copies = Object.keys(packages).filter((path) => path.endsWith("node_modules/snarkjs"));
  const names = copies.map((path) => readJson(project.path(path, "package.json")).name);
  expect(new Set(names)).toEqual(new Set(["msm-wasm"]));
});

test("its types serve the SDKs and their users", async ({ project }) => {
  const options = ["--ignoreConfig", "--noEmit", "--strict", "--skipLibCheck", "--module", "preserve"];
  expect(await project.run(join(root, "node_modules", ".bin", "tsc"), ...options, "typed-sdk.ts")).toBe("");
});

test("Circomkit computes a witness, exports a key, proves and verifies", async ({ project }) => {
  const { witness, verificationKey } = circuit("chain");
  const report = JSON.parse(await project.run(process.execPath, "circomkit.js", JSON.stringify(input)));
  expect(report).toMatchObject({ witness: witness.map(String), isValid: true });
  expect(report.verificationKey).toEqual(verificationKey);
  await expectProof(report, undefined);
});

test.describe("Semaphore proves and verifies", () => {
  test.skip(!vectors, "MSM_VECTORS is not set.");
  const keys = () => dirname(vectorPath("semaphore/semaphore-10.zkey"));

  /** Stock snarkjs judges the proof too, whose points the SDK has put in Solidity's order. */
  async function expectSignal({ points, signals, verdicts }) {
    expect(verdicts).toEqual([true, false]);
    const [ax, ay, bx1, bx0, by1, by0, cx, cy] = points;
    const proof = {
      pi_a: [ax, ay],
      pi_b: [
        [bx0, bx1],
        [by0, by1],
      ],
      pi_c: [cx, cy],
    };
    expect(await groth16.verify(readJson(join(keys(), "verification_key.json")), signals, proof)).toBe(true);
  }

  for (const way of ["import", "require"]) {
    test(`in Node, through ${way}`, async ({ project }) => {
      await expectSignal(
        JSON.parse(await project.run(process.execPath, "semaphore/in-node.cjs", way, keys())),
      );
    });
  }

  test("in a Vite build", async ({ project, host, page }) => {
    const folder = project.path("out");
    cpSync(project.path("prover", "index.html"), project.path("semaphore", "index.html"));
    await buildWithVite(project, folder, "/", "semaphore");
    for (const isolated of [true, false]) {
      const server = await host({ folders: { "/keys/": keys(), "/": folder }, isolated });
      await openApp(page, server.origin);
      await expectSignal(await page.evaluate(() => globalThis.run()));
      expect(wasmFiles(server.requests)).toContainEqual(
        expect.stringContaining(isolated ? "fma.shared" : "fma.unshared"),
      );
    }
  });
});
