/** Retakes the picture in docs/benchmark-page.md, of a quick run in Chromium. */

import { join } from "node:path";
import { chromium } from "@playwright/test";
import { root } from "../scripts/lib/paths.mjs";
import { chromiumLaunchOptions } from "../tooling/browsers.ts";
import { serve } from "../tooling/server.ts";
import { buildSite } from "./build.ts";

const WIDTH = 1280;
const path = join(root, "docs", "images", "benchmark-page.png");

await using server = await serve({ folders: { "/": await buildSite() }, isolated: true });
await using browser = await chromium.launch(chromiumLaunchOptions());
const page = await browser.newPage({ viewport: { width: WIDTH, height: 1000 }, deviceScaleFactor: 1.5 });

await page.goto(`${server.origin}/?run=quick`);
await page.locator("body:has(#report[data-done]) #start:enabled").waitFor({ timeout: 300_000 });
// The picture ends just below the first row of charts.
const { y = 0, height = 0 } = (await page.locator("#charts > *").first().boundingBox()) ?? {};
await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width: WIDTH, height: y + height + 15 } });
console.log(`Wrote ${path}`);
