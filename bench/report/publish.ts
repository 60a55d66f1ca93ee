import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../../scripts/lib/paths.mjs";
import { ScriptError } from "../../scripts/lib/process.mjs";
import { headlineChart } from "./chart.ts";
import { renderSuite } from "./markdown.ts";
import type { Report } from "./saved.ts";

const PAGE = join(root, "docs", "benchmarks.md");
const CHART = join(root, "docs", "images", "headline.svg");

/** `page` with `content` in place of whatever stood between the suite's two markers. */
export function withSection(page: string, suite: string, content: string): string {
  const [open, close] = [`<!-- ${suite} -->`, `<!-- /${suite} -->`];
  const start = page.indexOf(open);
  const end = page.indexOf(close, start);
  if (start < 0 || end < 0) throw new ScriptError(`docs/benchmarks.md needs the lines ${open} and ${close}.`);
  return `${page.slice(0, start)}${open}\n\n${content}\n\n${page.slice(end)}`;
}

export function publish(suite: string, reports: Report[]): void {
  writeFileSync(PAGE, withSection(readFileSync(PAGE, "utf8"), suite, renderSuite(reports)));
  if (suite !== "headline") return;
  mkdirSync(dirname(CHART), { recursive: true });
  writeFileSync(CHART, headlineChart(reports.find(({ runtime }) => runtime.id === "chromium") ?? reports[0]));
}
