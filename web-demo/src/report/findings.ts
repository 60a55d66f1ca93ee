/** What a report means: the conclusions that the page and both exports state. */

import { ACCUMULATORS, BACKENDS } from "../catalog.ts";
import { counted, figure, milliseconds, percent, powerOfTwo } from "../format.ts";
import { focusSize } from "../settings.ts";
import { isSkipped, isWrong, type Report, type Row, type Timing, timed } from "./report.ts";

/** A change between the start and the end of a run beyond both of these is not put down to noise. */
const DRIFT = { share: 0.2, ms: 2 };
/** Two paths that differ by less than this share, or than their spreads, count as equally fast. */
const TIE = 0.05;

export interface Notice {
  level: "error" | "warning";
  text: string;
}

/** The measurement to lead with: at the focus size, or the largest so far. */
export function leadingRow(report: Report): Row<Timing> | undefined {
  const rows = timed(report, "results");
  return rows.find((row) => row.n === focusSize(report.settings)) ?? rows.at(-1);
}

/** msm-wasm at the focus size, by ascending thread count. */
export function scalingRows(report: Report): Row<Timing>[] {
  const rows = timed(report, "scaling");
  const leading = leadingRow(report);
  return leading && leading.n === rows[0]?.n ? [...rows, leading] : [];
}

const ratio = (ours: number, theirs: number): string =>
  ours <= theirs ? `${figure(theirs / ours)}× faster` : `${figure(ours / theirs)}× slower`;

/** One sentence for each peer, at the largest size that both ran, up to the leading one. */
export function peerFindings(report: Report): string[] {
  const limit = leadingRow(report)?.n ?? 0;
  return report.settings.peers.flatMap((peer) => {
    const theirs = timed(report, "peers").findLast((row) => row.implementation === peer && row.n <= limit);
    const ours = timed(report, "results").find((row) => row.n === theirs?.n);
    if (!theirs || !ours) return [];
    const alone = timed(report, "scaling").find((row) => row.threads === 1 && row.n === theirs.n);
    const size = theirs.n === limit ? "" : ` at ${powerOfTwo(theirs.n)} points`;
    const likeForLike = alone ? `, and ${ratio(alone.ms, theirs.ms)} thread for thread` : "";
    return `${ratio(ours.ms, theirs.ms)} than ${peer} in wasm${size}${likeForLike}.`;
  });
}

/** Such as "FMA, Edwards". */
export function pathName({ backend, plan }: Row<Timing>): string {
  return [backend && BACKENDS[backend], plan && ACCUMULATORS[plan.accumulator]].join(", ");
}

export interface Verdict {
  autoIsFastest: boolean;
  text: string;
}

/** Whether `auto` chose the fastest backend and accumulator. Only a complete comparison can say. */
export function verdictOf(report: Report): Verdict | undefined {
  const [auto, ...forced] = timed(report, "results");
  if (report.kind !== "compare" || report.status !== "complete" || auto?.accumulator !== "auto") return;
  const best = forced.sort((a, b) => a.ms - b.ms)[0];
  if (!best) return;
  const choice = `Auto chose ${pathName(auto)}`;
  // Auto's path is timed twice, once forced, and its better time is the one less disturbed.
  const twin = forced.find((row) => pathName(row) === pathName(auto)) ?? auto;
  const gain = 1 - best.ms / Math.min(auto.ms, twin.ms);
  if (gain <= 0) {
    return { autoIsFastest: true, text: `${choice}, the fastest on this device.` };
  }
  const rival = `${pathName(best)} took ${percent(gain)} less time`;
  return gain < Math.max(TIE, (auto.spread ?? 0) + (best.spread ?? 0))
    ? { autoIsFastest: true, text: `${choice}. ${rival}, which is within the noise.` }
    : { autoIsFastest: false, text: `${choice}, but ${rival}.` };
}

function driftWarning(report: Report): string | undefined {
  const [first, [last]] = [leadingRow(report), timed(report, "recheck")];
  if (!first || first.n !== last?.n) return;
  const change = last.ms - first.ms;
  if (Math.abs(change) <= Math.max(DRIFT.ms, DRIFT.share * first.ms)) return;
  const advice =
    change > 0
      ? "The device may have heated up. Let it cool, then run again."
      : "The device may have been busy at first. Run again.";
  return `Times drifted: the same MSM took ${milliseconds(first.ms)} at the start and ${milliseconds(last.ms)} at the end. ${advice}`;
}

function reloadWarnings({ kind, rows }: Report): string[] {
  if (kind !== "reload") return [];
  const failures = rows.filter(isSkipped).length;
  const engines = new Set(rows.flatMap((row) => (row.mode ? `${row.mode} ${row.maxMemory}` : [])));
  return [
    ...(failures > 0 ? [`${counted(failures, "page load")} gave no result. The table says why.`] : []),
    ...(engines.size > 1 ? ["The engine's mode or memory limit changed between page loads."] : []),
  ];
}

export function noticesOf(report: Report): Notice[] {
  const culprits = new Set(report.rows.filter(isWrong).map((row) => row.implementation));
  const errors = [
    ...[...culprits].map(
      (name) =>
        `${name} returned a wrong result, so that time is withheld. Please report this with the JSON.`,
    ),
    report.error && `The run ended early. ${report.error}`,
  ];
  const warnings = [
    report.wasHidden && "This tab was hidden during the run. Browsers slow hidden tabs, so run it again.",
    driftWarning(report),
    ...reloadWarnings(report),
  ];
  return [
    ...errors.flatMap((text): Notice[] => (text ? [{ level: "error", text }] : [])),
    ...warnings.flatMap((text): Notice[] => (text ? [{ level: "warning", text }] : [])),
  ];
}
