import { SCALARS, subjectName } from "../catalog.ts";
import { byteSize, counted, MIB, milliseconds, powerOfTwo } from "../format.ts";
import { leadingRow, pathName, peerFindings, verdictOf } from "../report/findings.ts";
import { isSkipped, isWrong, type Report, type Row, type Timing, timed } from "../report/report.ts";
import { focusSize, type Settings } from "../settings.ts";
import { byId, COLOURS, element, fill, hint } from "./dom.ts";

interface Bar {
  label: string;
  ms: number;
  /** A CSS variable. A bar without one is quoted, not measured. */
  colour?: string;
}

interface Headline {
  title: string;
  /** The answer. Absent while there is none. */
  figure?: string;
  badge?: [text: string, level: string];
  finding: string;
  comparisons?: string[];
  bars: Bar[];
}

/** Table 4 of the paper below. */
const QUOTED: Bar[] = [
  { label: "gnark-crypto", ms: 509 },
  { label: "arkworks", ms: 2309 },
];
const QUOTED_SOURCE =
  "Multi-threaded, and not measured here. From Botrel and El Housni, “Faster Montgomery multiplication and Multi-Scalar-Multiplication for SNARKs” (2023).";

const CHECKED: Headline["badge"] = ["✓ Checked", "good"];

function quotedBars({ curve, group, scalars }: Settings, n: number): Bar[] {
  return curve === "bls12-377" && group === "g1" && scalars === "uniform" && n === 2 ** 16 ? QUOTED : [];
}

const titleOf = (settings: Settings, n = focusSize(settings)) =>
  `${powerOfTwo(n)} points on ${subjectName(settings)}`;

function beforeRun(settings: Settings): Headline {
  return {
    title: titleOf(settings),
    finding: "Run the benchmark to see this device's time.",
    bars: quotedBars(settings, focusSize(settings)),
  };
}

function withoutTime(report: Report): Headline {
  const finding = report.status === "running" ? "Measuring…" : "Nothing was timed. The reason is below.";
  const stopped = "Stopped before the first result.";
  return { ...beforeRun(report.settings), finding: report.status === "stopped" ? stopped : finding };
}

function barOf({ implementation, threads = 1, ms }: Row<Timing>): Bar {
  return { label: `${implementation}, ${counted(threads, "thread")}`, ms, colour: COLOURS[implementation] };
}

function quickHeadline(report: Report, row: Row<Timing>): Headline {
  const { settings } = report;
  const alone = timed(report, "scaling").filter(({ threads }) => threads === 1);
  const rivals = [...alone, ...timed(report, "peers")].filter(({ n }) => n === row.n);
  const table = settings.table > 0 ? `, with a table of up to ${byteSize(settings.table * MIB)}` : "";
  const inputs = `One MSM of ${counted(row.n, `${SCALARS[settings.scalars].toLowerCase()} scalar`)}${table}.`;
  return {
    title: titleOf(settings, row.n),
    figure: milliseconds(row.ms),
    badge: CHECKED,
    finding: inputs,
    comparisons: report.status === "running" ? [] : peerFindings(report),
    bars: [...[row, ...rivals].map(barOf), ...quotedBars(settings, row.n)],
  };
}

function compareHeadline(report: Report): Headline {
  const verdict = verdictOf(report);
  const bars = timed(report, "results").map((row) => {
    const isAuto = row.accumulator === "auto";
    const label = isAuto ? `Auto (${pathName(row)})` : pathName(row);
    return { label, ms: row.ms, colour: isAuto ? "--accent" : "--outline" };
  });
  return {
    title: `Is auto the fastest for ${titleOf(report.settings)}?`,
    figure: verdict ? (verdict.autoIsFastest ? "Yes" : "No") : "…",
    badge: verdict && CHECKED,
    finding: verdict?.text ?? (report.status === "running" ? "Comparing…" : "The comparison is incomplete."),
    bars: bars.sort((a, b) => a.ms - b.ms),
  };
}

function reloadHeadline(report: Report): Headline {
  const { rows, settings } = report;
  return {
    title: "Reload loop",
    figure: `${timed(report, "results").length} of ${rows.length}`,
    badge: rows.some(isSkipped) ? ["Some loads failed", "warning"] : CHECKED,
    finding: `Page loads that ended in a correct sum of ${titleOf(settings)}.`,
    bars: [],
  };
}

function headlineOf(report: Report): Headline {
  if (report.rows.some((row) => isWrong(row) && row.implementation === "msm-wasm")) {
    const finding = "A sum differed from the known answer. Do not rely on msm-wasm in this browser.";
    return {
      title: subjectName(report.settings),
      figure: "Wrong result",
      badge: ["✗ Failed", "error"],
      finding,
      bars: [],
    };
  }
  if (report.kind === "reload" && report.rows.length > 0) return reloadHeadline(report);
  const row = leadingRow(report);
  // The headline waits for its size, so that it does not jump about while smaller ones come in.
  const isWaiting = report.status === "running" && row?.n !== focusSize(report.settings);
  if (!row || isWaiting) return withoutTime(report);
  return report.kind === "compare" ? compareHeadline(report) : quickHeadline(report, row);
}

function barItem({ label, ms, colour }: Bar, longest: number): HTMLElement {
  const bar = element("span", { class: "bar" });
  bar.style.setProperty("--share", String(ms / longest));
  if (colour) bar.style.setProperty("--colour", `var(${colour})`);
  return element("li", {}, element("span", {}, label), element("b", {}, milliseconds(ms)), bar);
}

function barLists(bars: Bar[]): (HTMLElement | false)[] {
  const longest = Math.max(...bars.map(({ ms }) => ms));
  const list = (some: Bar[]) => element("ul", { class: "bars" }, ...some.map((bar) => barItem(bar, longest)));
  const [measured, quoted] = [bars.filter((bar) => bar.colour), bars.filter((bar) => !bar.colour)];
  const quotedHeading = element("h3", {}, "Quoted: native code on a Galaxy A13 5G");
  return [
    measured.length > 0 && bars.length > 1 && list(measured),
    quoted.length > 0 &&
      element("div", { class: "quoted" }, quotedHeading, list(quoted), hint(QUOTED_SOURCE)),
  ];
}

/** Shows the report's main answer, or what a run with these settings would answer. */
export function showHeadline(report: Report | undefined, settings: Settings): void {
  const {
    title,
    figure,
    badge,
    finding,
    comparisons = [],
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
  );
  fill(byId("bars"), ...barLists(bars));
}
