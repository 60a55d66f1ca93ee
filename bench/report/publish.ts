import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../../scripts/lib/paths.mjs";
import { ScriptError } from "../../scripts/lib/process.mjs";
import { type Cell, figure, isFigure } from "../scenario/results.ts";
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

/** Targets steer our work. They tell a reader of the manual nothing. */
function withoutTargets(report: Report): Report {
  const plain = (cell: Cell): Cell => (isFigure(cell) ? figure(cell.value, cell.unit) : cell);
  const rows = report.rows.map(({ table, cells }) => ({
    table,
    cells: Object.fromEntries(Object.entries(cells).map(([name, cell]) => [name, plain(cell)])),
  }));
  return { ...report, rows };
}

/** The page shows only some suites. The others are left out. */
export function publish(suite: string, reports: Report[]): void {
  const page = readFileSync(PAGE, "utf8");
  if (!page.includes(`<!-- ${suite} -->`)) return;
  writeFileSync(PAGE, withSection(page, suite, renderSuite(reports.map(withoutTargets))));
  if (suite !== "headline") return;
  mkdirSync(dirname(CHART), { recursive: true });
  writeFileSync(CHART, headlineChart(reports.find(({ runtime }) => runtime.id === "chromium") ?? reports[0]));
}
