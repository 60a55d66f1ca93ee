/** The errors and warnings of a report, for the page and both exports. */

import { backendName } from "../catalog.ts";
import { runConflicts } from "../conflicts.ts";
import type { Failure } from "../failures.ts";
import { counted, milliseconds, powerOfTwo } from "../format.ts";
import { hasTable, proofCaveats, sameEngine } from "./caveats.ts";
import { leadingRow } from "./findings.ts";
import { isSkipped, isWrong, type Report, type Row, timed } from "./report.ts";

/** A change between the start and the end of a run beyond both of these is not put down to noise. */
const DRIFT = { share: 0.2, ms: 2 };

export interface Notice extends Failure {
  level: "error" | "warning";
}

const sizesOf = (rows: Row[]): string =>
  `${[...new Set(rows.map(({ n }) => powerOfTwo(n)))].join(", ")} points`;

function driftWarning(report: Report): string | undefined {
  const [first, [last]] = [leadingRow(report), timed(report, "recheck")];
  if (!first || first.n !== last?.n || !sameEngine(first, last)) return;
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

/** One for each reason. The reload loop counts its own. */
function skipWarnings({ kind, rows }: Report): Failure[] {
  const skipped = kind === "reload" ? [] : rows.filter(isSkipped);
  return [...new Set(skipped.map(({ reason }) => reason))].map((reason) => {
    const alike = skipped.filter((row) => row.reason === reason);
    const names = alike.map(({ implementation, backend }) =>
      kind === "compare" && backend ? backendName(backend) : implementation,
    );
    const text = `Skipped ${[...new Set(names)].join(" and ")} at ${sizesOf(alike)}. ${reason}`;
    return { text, details: alike[0].details };
  });
}

function tableWarning(report: Report): string | false {
  const plain = report.settings.table > 0 ? timed(report, "results").filter((row) => !hasTable(row)) : [];
  return (
    plain.length > 0 && `No table was built at ${sizesOf(plain)}, since none within the budget is faster.`
  );
}

function strayWarning({ kind, info, rows }: Report): string | false {
  const strays = kind === "quick" && info ? rows.filter((row) => row.mode && !sameEngine(row, info)) : [];
  return (
    strays.length > 0 &&
    "The engine fell back to another backend or mode on the way. Each table says what ran."
  );
}

const at =
  (level: Notice["level"]) =>
  (told: string | Failure | false | undefined): Notice[] =>
    told ? [{ level, ...(typeof told === "string" ? { text: told } : told) }] : [];

export function noticesOf(report: Report): Notice[] {
  const culprits = new Set(report.rows.filter(isWrong).map((row) => row.implementation));
  const errors = [
    ...[...culprits].map(
      (name) =>
        `${name} returned a wrong result, so that time is withheld. Please report this with the JSON.`,
    ),
    report.failure && { ...report.failure, text: `The run ended early. ${report.failure.text}` },
  ];
  const skips = skipWarnings(report);
  const isTold = (download: string) =>
    [report.failure, ...skips].some((told) => told?.text.includes(download));
  const warnings = [
    ...[...new Set(report.failedDownloads)].filter((download) => !isTold(download)),
    ...skips,
    ...(report.linkProblems ?? []),
    ...runConflicts(report.kind, report.settings),
    tableWarning(report),
    strayWarning(report),
    ...(report.proof ? proofCaveats(report.proof) : []),
    report.wasHidden && "This tab was hidden during the run. Browsers slow hidden tabs, so run it again.",
    driftWarning(report),
    ...reloadWarnings(report),
  ];
  return [...errors.flatMap(at("error")), ...warnings.flatMap(at("warning"))];
}
