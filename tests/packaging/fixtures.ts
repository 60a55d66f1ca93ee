import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { WASM_BUILDS } from "../../scripts/lib/wasm-builds.mjs";
import { serve } from "../../tooling/server.ts";
import { jobFor } from "./jobs.ts";
import { projectWithTarball } from "./project.ts";
import { expectProof, input } from "./proofs.ts";

export const test = base.extend({
  project: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      using project = await projectWithTarball();
      await use(project);
    },
    { scope: "worker" },
  ],

  /** Starts servers that close with the test. */
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  host: async ({}, use) => {
    await using servers = new AsyncDisposableStack();
    await use(async (options) => servers.use(await serve(options)));
  },
});

/** Has a page or worker call one of its global functions on a job, and checks the sum and the threads. */
export async function expectSum(target, mode, functionName = "run") {
  const { job, reportIn } = jobFor("bn254/g1", mode === "inline" ? { threads: undefined } : {});
  // As one string, because Playwright is slow to pass thousands of objects.
  const report = await target.evaluate(
    ([name, text]) => globalThis[name](JSON.parse(text)),
    [functionName, JSON.stringify(job)],
  );
  expect(report, JSON.stringify(report)).toMatchObject(reportIn(mode));
}

/** Opens an app, and waits until it is ready for `expectSum`. */
export async function openApp(page, url) {
  const crashed = new Promise((_, reject) => page.once("pageerror", reject));
  await Promise.race([crashed, page.goto(url).then(() => page.waitForFunction(() => globalThis.run))]);
}

/** Has the open prover app make a proof, and checks it. */
export const expectProofInPage = async (page, mode) =>
  expectProof(await page.evaluate((input) => globalThis.run(input), input), mode);

export const wasmFiles = (paths) => paths.filter((path) => path.endsWith(".wasm"));

/** Checks that the wasm files under a folder are those of these curves, whatever a bundler has called them. */
export function expectModulesOf(curves, project, folder) {
  const contents = (parent) =>
    wasmFiles(readdirSync(parent, { recursive: true })).map((file) => [
      file,
      readFileSync(join(parent, file)),
    ]);
  const originals = contents(project.installed("dist", "wasm"));
  const shipped = contents(folder).map(
    ([, bytes]) => originals.find(([, other]) => bytes.equals(other))?.[0],
  );
  expect(shipped.sort()).toEqual(
    WASM_BUILDS.filter(({ curve }) => curves.includes(curve))
      .map(({ name }) => `${name}.wasm`)
      .sort(),
  );
}
