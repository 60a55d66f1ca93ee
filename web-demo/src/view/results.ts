import type { Downloads } from "../downloads/downloads.ts";
import { toJson } from "../report/json.ts";
import { noticesOf } from "../report/notices.ts";
import type { Report } from "../report/report.ts";
import { type Line, type Table, tablesOf } from "../report/tables.ts";
import type { Settings } from "../settings.ts";
import { byId, element, fill, showNotices } from "./dom.ts";
import { showExport } from "./export.ts";
import { showHeadline } from "./headline.ts";
import { plotsOf } from "./plots.ts";

let charts: typeof import("./charts.ts") | undefined;
/** Charts are drawn over several tasks, so each drawing waits for the one before. */
let drawing: Promise<unknown> = Promise.resolve();

function tableRows({ label, cells, caveats }: Line, columns: number): HTMLElement[] {
  const across = (text: string, style = "") =>
    element("td", { colspan: String(columns), class: style }, text);
  const data = Array.isArray(cells)
    ? cells.map((cell) => element("td", {}, cell))
    : [across(cells.problem, cells.isWrong ? "wrong" : "")];
  return [
    element("tr", {}, element("th", { scope: "row" }, label), ...data),
    ...caveats.map((text) => element("tr", { class: "caveat" }, element("td"), across(text))),
  ];
}

function table({ title, heading, columns, lines }: Table): HTMLElement {
  const headings = [{ name: heading, unit: undefined }, ...columns].map(({ name, unit }) =>
    element("th", { scope: "col" }, name, unit && element("small", {}, ` ${unit}`)),
  );
  return element(
    "div",
    { class: "scroller" },
    element(
      "table",
      {},
      element("caption", {}, title),
      element("thead", {}, element("tr", {}, ...headings)),
      element("tbody", {}, ...lines.flatMap((line) => tableRows(line, columns.length))),
    ),
  );
}

/** The charting library is most of the page's script. If it does not arrive, the tables hold the same figures. */
export async function fetchChartsIfNeeded(report: Report, downloads: Downloads): Promise<void> {
  if (plotsOf(report).length === 0) return;
  charts ??= await downloads.script<typeof import("./charts.ts")>("charts").catch(() => undefined);
}

/** Shows a report, finished or not. Without one, shows what a run with these settings would tell. */
export async function showResults(report: Report | undefined, settings: Settings): Promise<void> {
  const finished = report?.status === "running" ? undefined : report;
  const tables = report ? tablesOf(report) : [];
  showHeadline(report, settings);
  showNotices("notices", report ? noticesOf(report) : []);
  fill(byId("tables"), ...tables.map(table));
  byId("measurements").hidden = tables.length === 0;
  byId("measurements").dataset.kind = report?.kind;
  byId("promises").hidden = tables.length > 0 || report?.kind === "proof" || report?.kind === "blob";
  showExport(finished);
  if (!finished) showJson(undefined);

  drawing = drawing.then(() => charts?.showCharts(plotsOf(report))).catch(reportError);
  await drawing;
  if (finished) showJson(finished);
}

/** What automation waits for, and so the last thing to be drawn. */
function showJson(report: Report | undefined): void {
  byId("report").textContent = report ? toJson(report) : "";
  byId("report").toggleAttribute("data-done", report !== undefined);
}
