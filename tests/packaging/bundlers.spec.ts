import { existsSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import * as vite from "vite";
import { SNARKJS_CURVES } from "../../js/manifest.ts";
import { WASM_BUILDS } from "../../scripts/lib/wasm-builds.mjs";
import { ISOLATION_HEADERS } from "../../tooling/server.ts";
import { full } from "../support/environment.ts";
import {
  buildWithEsbuild,
  buildWithRollup,
  buildWithVite,
  buildWithWebpack,
  copyAssets,
  viteSettings,
} from "./bundle.ts";
import { expectModulesOf, expectProofInPage, expectSum, openApp, test, wasmFiles } from "./fixtures.ts";
import { modeOfPage } from "./jobs.ts";
import { projectWithTarball } from "./project.ts";
import { endSnarkjs } from "./proofs.ts";

const BASE = "/some/base/";

test.afterAll(endSnarkjs);

/** A bundler wants every file that an entry names. These are too large for it to inline. */
function standInForUnbuiltModules(project) {
  for (const { name } of WASM_BUILDS) {
    const path = project.installed("dist", "wasm", `${name}.wasm`);
    if (!existsSync(path)) writeFileSync(path, name.repeat(1000));
  }
}

for (const [name, build] of Object.entries({ Vite: buildWithVite, webpack: buildWithWebpack })) {
  test(`${name} builds an app without configuration`, async ({ project, host, page }) => {
    standInForUnbuiltModules(project);
    const folder = project.path("out", name);
    expect(await build(project, folder, BASE)).toEqual([]);
    expectModulesOf(["bn254"], project, folder);

    for (const isolated of [true, false]) {
      const server = await host({ folders: { [BASE]: folder }, isolated });
      await openApp(page, server.origin + BASE);
      expect(wasmFiles(server.requests), "importing downloads nothing").toEqual([]);
      await expectSum(page, modeOfPage(isolated));
      expect(wasmFiles(server.requests)).toHaveLength(1);
      await expectSum(page, modeOfPage(isolated), "runInOwnWorker");
    }
  });

  test(`${name} builds a prover without configuration`, async ({ project, host, page }) => {
    test.skip(!full && name === "webpack", "It takes long, so it runs in `npm run test:full`.");
    standInForUnbuiltModules(project);
    const folder = project.path("out", `${name}-prover`);
    expect(await build(project, folder, BASE, "prover")).toEqual([]);
    expectModulesOf(SNARKJS_CURVES, project, folder);

    for (const isolated of [true, false]) {
      const server = await host({ folders: { [BASE]: folder, "/": project.folder }, isolated });
      await openApp(page, server.origin + BASE);
      await expectProofInPage(page, modeOfPage(isolated));
      expect(wasmFiles(server.requests), "the circuit, and one module").toHaveLength(2);
    }
  });
}

async function expectDevServer({ createServer }, project, page, isolated) {
  const { warnings, settings } = viteSettings(project, BASE);
  const headers = isolated ? ISOLATION_HEADERS : {};
  const server = await createServer({ ...settings, server: { host: "127.0.0.1", port: 0, headers } });
  try {
    await server.listen();
    await openApp(page, server.resolvedUrls.local[0]);
    await expectSum(page, modeOfPage(isolated));
    await expectSum(page, modeOfPage(isolated), "runInOwnWorker");
    expect(warnings).toEqual([]);
  } finally {
    await server.close();
  }
}

for (const isolated of full ? [true, false] : [true]) {
  test(`Vite's dev server runs an app in ${modeOfPage(isolated)} mode`, ({ project, page }) =>
    expectDevServer(vite, project, page, isolated));
}

test("so does Vite 7's, which moves a dependency away from its files", async ({ page }) => {
  test.skip(!full, "It installs a second Vite, so it runs in `npm run test:full`.");
  using project = await projectWithTarball("vite7-app");
  const vite7 = await import(project.path("node_modules", "vite", "dist", "node", "index.js"));
  await expectDevServer(vite7, project, page, true);
});

for (const [name, build] of Object.entries({ esbuild: buildWithEsbuild, Rollup: buildWithRollup })) {
  test(`${name} builds an app that gives locateWasm and workerUrl`, async ({ project, host, page }) => {
    const folder = project.path("out", name);
    expect(await build(project, folder, { main: "located/copied.js" })).toEqual([]);
    copyAssets(project, folder);

    for (const isolated of [true, false]) {
      const server = await host({ folders: { [BASE]: folder }, isolated });
      await openApp(page, server.origin + BASE);
      await expectSum(page, modeOfPage(isolated));
      expect(wasmFiles(server.requests)).toHaveLength(1);
    }
  });
}
