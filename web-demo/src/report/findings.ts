/** What a report means: the conclusions that the page and both exports state. */

import { ACCUMULATORS, backendName, subjectName } from "../catalog.ts";
import { byteSize, counted, figure, powerOfTwo } from "../format.ts";
import { focusSize } from "../settings.ts";
import { sameEngine } from "./caveats.ts";
import { hasWrongSum, type Proof, type Report, type Row, type Timing, timed } from "./report.ts";

/** The measurement to lead with: at the focus size, or the largest so far. */
export function leadingRow(report: Report): Row<Timing> | undefined {
  const rows = timed(report, "results");
  return rows.find((row) => row.n === focusSize(report.settings)) ?? rows.at(-1);
}

/** The leading row's engine at the focus size, by ascending thread count. */
export function scalingRows(report: Report): Row<Timing>[] {
  const leading = leadingRow(report);
  const rows = timed(report, "scaling").filter((row) => leading && sameEngine(row, leading));
  return leading && leading.n === rows[0]?.n ? [...rows, leading] : [];
}

const ratio = (ours: number, theirs: number): string =>
  ours <= theirs ? `${figure(theirs / ours)}× faster` : `${figure(ours / theirs)}× slower`;

/** One sentence for each peer, at the largest size that both ran, up to the leading one. */
export function peerFindings(report: Report): string[] {
  if (hasWrongSum(report)) return [];
  const limit = leadingRow(report)?.n ?? 0;
  return report.settings.peers.flatMap((peer) => {
    const theirs = timed(report, "peers").findLast((row) => row.implementation === peer && row.n <= limit);
    const ours = timed(report, "results").find((row) => row.n === theirs?.n);
    if (!theirs || !ours) return [];
    const alone = scalingRows(report).find((row) => row.threads === 1 && row.n === theirs.n);
    const size = theirs.n === limit ? "" : ` at ${powerOfTwo(theirs.n)} points`;
    const likeForLike = alone ? `, and ${ratio(alone.ms, theirs.ms)} thread for thread` : "";
    return `${ratio(ours.ms, theirs.ms)} than ${peer} in wasm${size}${likeForLike}.`;
  });
}

/** Such as "FMA, Edwards". */
export function pathName({ backend, plan }: Row<Timing>): string {
  return [backend && backendName(backend), plan && ACCUMULATORS[plan.accumulator]].join(", ");
}

export function describeCircuit({ circuit, nVars, domainSize, keyBytes }: Proof): string {
  const name = circuit === "own" ? "Your circuit" : "The built-in circuit";
  return `${name} has ${counted(nVars, "signal")}, a domain of ${powerOfTwo(domainSize)} and a key of ${byteSize(keyBytes)}.`;
}

export const WRONG_SUM = "A sum differed from the known answer. Do not rely on msm-wasm in this browser.";

export function describeLoop(report: Report): string {
  const { rows, settings } = report;
  const sum = `a correct sum of ${powerOfTwo(focusSize(settings))} points on ${subjectName(settings)}`;
  return `${timed(report, "results").length} of ${counted(rows.length, "page load")} ended in ${sum}.`;
}

/** What a first visit waits for, in order. */
export function timelineOf({ downloadMs, loadMs, first }: Proof): { label: string; ms: number }[] {
  const witness = first?.phases.witness;
  const steps = {
    Download: downloadMs,
    Loading: loadMs,
    Witness: witness,
    Proof: first && first.ms - (witness ?? 0),
  };
  return Object.entries(steps).flatMap(([label, ms]) => (ms === undefined ? [] : { label, ms }));
}
