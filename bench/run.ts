import type { Row } from "./scenario/results.ts";
import { Bench, type Job } from "./scenario/suite.ts";
import { SUITES } from "./suites/index.ts";

/** The entry in every runtime. Rows are reported one by one, so that a crash loses only those to come. */
export default function run({ suite, runtime, settings }: Job, report: (row: Row) => unknown): Promise<void> {
  return SUITES[suite].run(new Bench(runtime, settings, report));
}
