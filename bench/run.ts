import { SUITES } from "../suites/index.ts";
import type { Row } from "./results.ts";
import { Bench, type Runtime, type Settings } from "./suite.ts";

export interface Job {
  suite: string;
  runtime: Runtime;
  settings: Settings;
}

/** The entry in every runtime. Rows are reported one by one, so that a crash loses only those to come. */
export default function run({ suite, runtime, settings }: Job, report: (row: Row) => unknown): Promise<void> {
  return SUITES[suite].run(new Bench(runtime, settings, report));
}
