// The benchmark page on a phone, built once and served with and without isolation.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { serve } from "../../tooling/server.ts";
import { buildSite } from "../../web-demo/build.ts";
import { full, root } from "../support/environment.ts";

export const PATH = "/some/sub-path/";
/** Settings for a run that ends almost at once. */
export const TINY = "sizes=8&scaling=off&peers=";
export const HOSTS = ["isolated", "plain"];
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

export const sample = (name) => join(root, "examples/samples", name);

/** Only the full tests wait for arkworks and the built-in circuit to be built. The others never run arkworks. */
const STAND_INS = {
  arkworks: join(root, "tests/circuits/built/product.bn254.wasm"),
  circuit: { key: sample("adult.zkey"), circuit: sample("adult.wasm"), input: sample("adult.json") },
};

export const test = base.extend({
  ...PHONE,
  actionTimeout: 120_000,
  folder: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => use(await buildSite(join(root, "build", "demo-page"), full ? undefined : STAND_INS)),
    { scope: "worker", timeout: 600_000 },
  ],
  hostName: ["isolated", { option: true }],
  async site({ page, folder, hostName }, use) {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !/Failed to load/.test(message.text())) errors.push(message.text());
    });
    await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
    await using server = await serve({ folders: { [PATH]: folder }, isolated: hostName === "isolated" });
    const open = (query = "", options = {}) => page.goto(`${server.origin}${PATH}?${query}`, options);
    await use({
      ...server,
      open,
      run: (query) => open(query).then(() => reportOf(page)),
      /** The address and bytes of the site's file that was called `name` before it got its hash. */
      asset(name) {
        const file = readdirSync(join(folder, "assets")).find(
          (file) => file.replace(/-.{8}(?=\.\w+$)/, "") === name,
        );
        return { path: `${PATH}assets/${file}`, bytes: readFileSync(join(folder, "assets", file)) };
      },
    });
    expect(errors).toEqual([]);
  },
});

/** For what only widens a quick test. */
export const fullTest = full ? test : test.skip;
export const patiently = expect.configure({ timeout: 120_000 });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const reportOf = async (page) => JSON.parse(await page.locator("#report[data-done]").textContent());
export const sizesOf = (rows) => rows.map(({ n }) => Math.log2(n));
export const noticesIn = (report) => report.notices.map(({ text }) => text).join("\n");
export const widthOf = (page) => page.evaluate(() => document.documentElement.scrollWidth);

/** Runs in the page: flips one bit of `n` scalars on their way to a worker, on that occurrence alone. */
export function corruptScalars({ n, occurrence }) {
  let seen = 0;
  function visit(value) {
    if (value instanceof Uint8Array) {
      if (value.length === 32 * n && ++seen === occurrence) value[0] ^= 1;
    } else if (value && typeof value === "object") Object.values(value).forEach(visit);
  }
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, ...rest) {
    visit(message);
    post.call(this, message, ...rest);
  };
}

/** What the two export buttons give. */
export async function exportsOf(page) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy Markdown").tap();
  await patiently(page.locator("#export-status")).toHaveText("Copied as Markdown.");
  const markdown = await page.evaluate(() => navigator.clipboard.readText());
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save JSON").tap()]);
  return { markdown, json: JSON.parse(readFileSync(await download.path(), "utf8")) };
}
