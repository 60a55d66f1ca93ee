import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, expect } from "@playwright/test";
import { chromiumLaunchOptions } from "../../tooling/browsers.ts";
import { buildWithEsbuild, copyAssets } from "./bundle.ts";
import { expectSum, openApp, test, wasmFiles } from "./fixtures.ts";
import { modeOfPage } from "./jobs.ts";

const STRICT_POLICY = "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'";

async function openPlainApp({ project, host, page }, options) {
  const server = await host({ folders: { "/": project.folder }, ...options });
  await openApp(page, `${server.origin}/plain/`);
  return server;
}

for (const isolated of [true, false]) {
  const mode = modeOfPage(isolated);

  test(`a plain module script runs in ${mode} mode`, async ({ project, host, page }) => {
    const server = await openPlainApp({ project, host, page }, { isolated });
    await expectSum(page, mode);
    expect(wasmFiles(server.requests)).toEqual([
      `/node_modules/msm-wasm/dist/wasm/bn254.fma.${isolated ? "shared" : "unshared"}.wasm`,
    ]);
  });

  test(`a strict content security policy allows ${mode} mode`, async ({ project, host, page }) => {
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    await openPlainApp(
      { project, host, page },
      { isolated, headers: { "Content-Security-Policy": STRICT_POLICY } },
    );
    await expectSum(page, mode);
    expect(await page.evaluate(() => globalThis.violations)).toEqual([]);
    expect(complaints).toEqual([]);
  });
}

test("a policy without 'wasm-unsafe-eval' is named in the error", async ({ project, host, page }) => {
  await openPlainApp(
    { project, host, page },
    { headers: { "Content-Security-Policy": "script-src 'self'" } },
  );
  await expect(expectSum(page, "sharded")).rejects.toThrow(/MsmError.*wasm-unsafe-eval/s);
  expect(await page.evaluate(() => globalThis.violations)).not.toEqual([]);
});

test("the worker script also runs as a module", async ({ project, host, page }) => {
  await openPlainApp({ project, host, page }, { isolated: true });
  await expectSum(page, "shared", "runWithModuleWorkers");
});

test("a page from file:// runs with the wasm and the worker embedded", async ({ project, page }) => {
  const folder = project.path("out", "file");
  expect(await buildWithEsbuild(project, folder, { main: "located/embedded.js" })).toEqual([]);
  await openApp(page, pathToFileURL(join(folder, "index.html")).href);
  await expectSum(page, "sharded");
});

test("a Manifest V3 extension runs inline in its service worker, and on threads offscreen", async ({
  project,
}) => {
  const folder = project.path("out", "extension");
  await buildWithEsbuild(project, folder, ["extension/background.js", "extension/main.js"]);
  copyAssets(project, folder);
  cpSync(project.path("extension", "manifest.json"), join(folder, "manifest.json"));

  const { executablePath, args } = chromiumLaunchOptions();
  await using context = await chromium.launchPersistentContext("", {
    executablePath,
    args: [...args, `--disable-extensions-except=${folder}`, `--load-extension=${folder}`],
  });
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
  await expect
    .poll(() => worker.evaluate(() => "runOffscreen" in globalThis), { timeout: 60_000 })
    .toBe(true);
  await expectSum(worker, "inline");
  await expectSum(worker, "shared", "runOffscreen");
});
