import { milliseconds } from "../format.ts";
import type { Report } from "../report/report.ts";
import type { Settings } from "../settings.ts";
import { type Bar, beforeRun, headlineOf, QUOTED_SOURCE } from "./answers.ts";
import { byId, element, fill, hint } from "./dom.ts";

function barItem({ label, ms, colour }: Bar, longest: number, startMs = 0): HTMLElement {
  const bar = element("span", { class: "bar" });
  bar.style.setProperty("--share", String(ms / longest));
  bar.style.setProperty("--start", String(startMs / longest));
  if (colour) bar.style.setProperty("--colour", `var(${colour})`);
  return element("li", {}, element("span", {}, label), element("b", {}, milliseconds(ms)), bar);
}

function barLists(bars: Bar[], title?: string): (HTMLElement | false)[] {
  const longest = Math.max(...bars.map(({ ms }) => ms));
  const list = (some: Bar[]) => element("ul", { class: "bars" }, ...some.map((bar) => barItem(bar, longest)));
  const [measured, quoted] = [bars.filter((bar) => bar.colour), bars.filter((bar) => !bar.colour)];
  const quotedHeading = element("h3", {}, "Quoted: native code on a Galaxy A13 5G");
  return [
    measured.length > 0 && title !== undefined && element("h3", {}, title),
    measured.length > 0 && bars.length > 1 && list(measured),
    quoted.length > 0 &&
      element("div", { class: "quoted" }, quotedHeading, list(quoted), hint(QUOTED_SOURCE)),
  ];
}

/** Each bar starts where the one before ends. */
function timelineList(steps: Bar[]): HTMLElement[] {
  const msOf = (some: Bar[]) => some.reduce((sum, { ms }) => sum + ms, 0);
  const items = steps.map((step, i) => barItem(step, msOf(steps), msOf(steps.slice(0, i))));
  return [
    element("h3", {}, `From the download to the first proof: ${milliseconds(msOf(steps))}`),
    element("ol", { class: "bars timeline" }, ...items),
  ];
}

const statistic = ([name, value = "–"]: [string, string?]) =>
  element("div", { class: "statistic" }, element("dt", {}, name), element("dd", {}, value));

/** Shows the report's main answer, or what a run with these settings would answer. */
export function showHeadline(report: Report | undefined, settings: Settings): void {
  const {
    title,
    figure,
    badge,
    finding,
    comparisons = [],
    caveats = [],
    statistics,
    timeline,
    barsTitle,
    bars,
  } = report ? headlineOf(report) : beforeRun(settings);
  fill(
    byId("answer"),
    element("h2", { id: "headline-heading" }, title),
    element(
      "p",
      figure ? { class: "figure" } : { class: "figure waiting", "aria-hidden": "true" },
      element("strong", {}, figure ?? "— ms"),
      badge && element("span", { class: `badge ${badge[1]}` }, badge[0]),
      report?.status === "stopped" && element("span", { class: "badge" }, "Stopped early"),
    ),
    element("p", { class: "finding" }, finding),
    ...comparisons.map((text) => element("p", { class: "comparison" }, text)),
    ...caveats.map((text) => element("p", { class: "caveat" }, text)),
  );
  fill(
    byId("bars"),
    statistics && element("dl", { class: "statistics" }, ...statistics.map(statistic)),
    ...(timeline ? timelineList(timeline) : []),
    ...barLists(bars, barsTitle),
  );
}
