import { caveatsOf } from "./caveats.ts";
import { noticesOf } from "./notices.ts";
import { isSkipped, type List, type Report } from "./report.ts";
import { verdictOf } from "./verdict.ts";

/** Clocks in browsers are no finer than this, and longer decimals only bloat the file. */
const toMicroseconds = (_key: string, value: unknown) =>
  typeof value === "number" ? Number(value.toFixed(3)) : value;

export function toJson(report: Report): string {
  // The notices tell of the last three.
  const { rows, info, failedDownloads, linkProblems, failure, ...header } = report;
  const measured = (name: List) =>
    rows
      .filter((row) => row.list === name && !isSkipped(row))
      .map((row) => ({ ...row, list: undefined, caveats: caveatsOf(row, report) }));
  const json = {
    ...header,
    error: failure?.details ?? failure?.text,
    info: info ?? null,
    notices: noticesOf(report),
    verdict: verdictOf(report),
    results: measured("results"),
    scaling: measured("scaling"),
    peers: measured("peers"),
    recheck: measured("recheck"),
    skipped: rows.filter(isSkipped),
  };
  return JSON.stringify(json, toMicroseconds, 2);
}
