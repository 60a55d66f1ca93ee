import { noticesOf } from "../report/findings.ts";
import { toJson } from "../report/json.ts";
import type { Report } from "../report/report.ts";
import { type Line, type Table, tablesOf } from "../report/tables.ts";
import type { Settings } from "../settings.ts";
import { byId, element, fill, notice } from "./dom.ts";
import { showExport } from "./export.ts";
import { showHeadline } from "./headline.ts";
import { plotsOf } from "./plots.ts";

let charts: Promise<typeof import("./charts.ts") | undefined> | undefined;

function tableRow({ label, cells }: Line, columns: number): HTMLElement {
  const data = Array.isArray(cells)
    ? cells.map((cell) => element("td", {}, cell))
    : [element("td", { colspan: String(columns), class: cells.isWrong ? "wrong" : "" }, cells.problem)];
  return element("tr", {}, element("th", { scope: "row" }, label), ...data);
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
      element("tbody", {}, ...lines.map((line) => tableRow(line, columns.length))),
    ),
  );
}

/** Leaves notices that still hold in place, so that a screen reader announces each once. */
function showNotices(report: Report | undefined): void {
  const notices = (report ? noticesOf(report) : []).map(({ text, level }) => notice(text, level));
  const panel = byId("notices");
  if (panel.textContent !== notices.map((node) => node.textContent).join("")) fill(panel, ...notices);
}

/** Shows a report, finished or not. Without one, shows what a run with these settings would tell. */
export async function showResults(report: Report | undefined, settings: Settings): Promise<void> {
  const finished = report?.status === "running" ? undefined : report;
  showHeadline(report, settings);
  showNotices(report);
  fill(byId("tables"), ...(report ? tablesOf(report) : []).map(table));
  byId("measurements").hidden = !report?.rows.length;
  byId("promises").hidden = Boolean(report?.rows.length);
  showExport(finished);

  const plots = plotsOf(report);
  // The charting library is most of the page's script. If it does not arrive, the tables hold the same figures.
  if (plots.length > 0) charts ??= import("./charts.ts").catch(() => undefined);
  (await charts)?.showCharts(plots);

  byId("report").textContent = finished ? toJson(finished) : "";
  byId("report").toggleAttribute("data-done", finished !== undefined);
}
