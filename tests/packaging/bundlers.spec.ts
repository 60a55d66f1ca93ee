import { expect } from "@playwright/test";
import * as vite from "vite";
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
import { expectOnlyBn254, expectSum, openApp, test, wasmFiles } from "./fixtures.ts";
import { modeOfPage } from "./jobs.ts";
import { projectWithTarball } from "./project.ts";

const BASE = "/some/base/";

for (const [name, build] of Object.entries({ Vite: buildWithVite, webpack: buildWithWebpack })) {
  test(`${name} builds an app without configuration`, async ({ project, host, page }) => {
    const folder = project.path("out", name);
    expect(await build(project, folder, BASE)).toEqual([]);
    expectOnlyBn254(project, folder);

    for (const isolated of [true, false]) {
      const server = await host({ folders: { [BASE]: folder }, isolated });
      await openApp(page, server.origin + BASE);
      expect(wasmFiles(server.requests), "importing downloads nothing").toEqual([]);
      await expectSum(page, modeOfPage(isolated));
      expect(wasmFiles(server.requests)).toHaveLength(1);
      await expectSum(page, modeOfPage(isolated), "runInOwnWorker");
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
