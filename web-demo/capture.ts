import { chromium } from "@playwright/test";
import { Command } from "commander";
import { chromiumLaunchOptions } from "../tests/support/browsers.ts";
import { serve } from "../tests/support/server.ts";
import { buildSite } from "./build.ts";

const WIDTH = 1280;

const { screenshot } = new Command("node web-demo/capture.ts")
  .description(
    "Runs the page's quick benchmark in Chromium, and prints its duration and longest main-thread task.",
  )
  .option("--screenshot <file>", "also save a picture of the finished page")
  .parse()
  .opts<{ screenshot?: string }>();

await using server = await serve({ folders: { "/": await buildSite() }, isolated: true });
await using browser = await chromium.launch(chromiumLaunchOptions());
const page = await browser.newPage({ viewport: { width: WIDTH, height: 1000 }, deviceScaleFactor: 1.5 });

await page.goto(`${server.origin}/?run=quick`);
const report = JSON.parse((await page.locator("#report[data-done]").textContent({ timeout: 300_000 })) ?? "");
const longTasks = await page.evaluate(() => {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "longtask", buffered: true });
  return observer.takeRecords().map(({ duration }) => duration);
});
if (screenshot) {
  // The picture ends just below the first row of charts.
  const { y = 0, height = 0 } = (await page.locator("#charts > *").first().boundingBox()) ?? {};
  await page.screenshot({
    path: screenshot,
    fullPage: true,
    clip: { x: 0, y: 0, width: WIDTH, height: y + height + 15 },
  });
}

console.log(
  `Quick run: ${report.status} in ${report.seconds.toFixed(1)} s, ${report.skipped.length} skipped`,
);
console.log(`Main-thread tasks over 50 ms: ${longTasks.map((ms) => `${ms} ms`).join(", ") || "none"}`);
for (const { text } of report.notices) console.log(text);
if (report.status !== "complete") process.exitCode = 1;
