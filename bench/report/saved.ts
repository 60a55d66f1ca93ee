import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../../scripts/lib/paths.mjs";
import type { Row } from "../scenario/results.ts";
import { RUNTIMES, type Runtime } from "../scenario/suite.ts";

/** One suite's results in one runtime. */
export interface Report {
  suite: string;
  runtime: { id: Runtime; name: string; version: string };
  /** The flags that changed what was measured. */
  flags: string[];
  date: string;
  seconds: number;
  hardware: string;
  versions: string[];
  rows: Row[];
}

/** Smoke runs are kept apart, so that they never replace real figures. */
function pathOf(suite: string, runtime: Runtime, smoke: boolean): string {
  return join(root, "build", "bench", smoke ? "smoke" : "results", `${suite}.${runtime}.json`);
}

export function save(report: Report, smoke: boolean): void {
  const path = pathOf(report.suite, report.runtime.id, smoke);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(report, null, 2)}\n`);
}

/** A suite's latest report in each runtime where it has run. */
export function savedReports(suite: string, smoke: boolean): Report[] {
  const paths = RUNTIMES.map((runtime) => pathOf(suite, runtime, smoke));
  return paths.filter(existsSync).map((path) => JSON.parse(readFileSync(path, "utf8")));
}
