/** Whether `auto` chose the fastest backend and accumulator. */

import { percent } from "../format.ts";
import { pathName } from "./findings.ts";
import { type Report, type Row, type Timing, timed } from "./report.ts";

/** Two paths that differ by less than this share count as equally fast. */
const TIE = 0.05;

export interface Verdict {
  /** No other path beat auto's by more than a tie and by more than their two spreads. */
  autoIsFastest: boolean;
  /** Whether the times settle it. If not, the page answers "Could not tell". */
  conclusive: boolean;
  text: string;
}

export const answerOf = ({ conclusive, autoIsFastest }: Verdict): string =>
  conclusive ? (autoIsFastest ? "Yes" : "No") : "Could not tell";

/** What spoils a comparison, whatever its times. */
function disturbance({ failedDownloads, wasHidden }: Report): string | undefined {
  if (failedDownloads.length > 0) return "a file did not arrive, so not every pair ran as it would";
  return wasHidden ? "the tab was hidden" : undefined;
}

/** Only a complete comparison has one. */
export function verdictOf(report: Report): Verdict | undefined {
  const [auto, ...forced] = timed(report, "results");
  if (report.kind !== "compare" || report.status !== "complete" || auto?.accumulator !== "auto") return;
  const isAutos = (row: Row<Timing>) => pathName(row) === pathName(auto);
  const rivals = forced.filter((row) => !isAutos(row)).sort((a, b) => a.ms - b.ms);
  if (rivals.length === 0) return;

  // Auto's path is timed again when it is forced, and its better time is the one less disturbed.
  const autoMs = Math.min(...[auto, ...forced.filter(isAutos)].map(({ ms }) => ms));
  // How far its times lie apart, with the one at the end, shows noise that no single spread does.
  const repeats = [auto, ...forced, ...timed(report, "recheck")].filter(isAutos).map(({ ms }) => ms);
  const scatter = 1 - Math.min(...repeats) / Math.max(...repeats);
  const gain = (rival: Row<Timing>) => 1 - rival.ms / autoMs;
  const spreads = (rival: Row<Timing>) => (auto.spread ?? 0) + (rival.spread ?? 0);
  const noise = (rival: Row<Timing>) => Math.max(scatter, spreads(rival));

  const [best] = rivals;
  const autoIsFastest = gain(best) < Math.max(TIE, spreads(best));
  const doubt = autoIsFastest
    ? rivals.find((rival) => gain(rival) + noise(rival) >= TIE)
    : gain(best) < noise(best) && best;
  const obstacle =
    disturbance(report) ??
    (doubt && `times varied by ${percent(noise(doubt))}, too much to rank it against ${pathName(doubt)}`);

  const choice = `Auto chose ${pathName(auto)}`;
  if (obstacle) return { autoIsFastest, conclusive: false, text: `${choice}, but ${obstacle}. Run again.` };
  const rival = `${pathName(best)} took ${percent(gain(best))} less time`;
  const tie = gain(best) > 0 ? `. ${rival}, which counts as a tie.` : ", the fastest on this device.";
  return { autoIsFastest, conclusive: true, text: choice + (autoIsFastest ? tie : `, but ${rival}.`) };
}
