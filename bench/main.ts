import { main, ScriptError } from "../scripts/lib/process.mjs";
import { dataFiles } from "./host/data.ts";
import { hardware, peerVersions, runtimeVersion } from "./host/machine.ts";
import { unpack } from "./host/packed.ts";
import { built } from "./host/programs.ts";
import { hostRoutes } from "./host/routes.ts";
import { runModule } from "./host/runtimes.ts";
import { type Options, parseOptions } from "./options.ts";
import { cellText, renderSuite } from "./report/markdown.ts";
import { publish } from "./report/publish.ts";
import { type Report, save, savedReports } from "./report/saved.ts";
import { failure, isFailure, type Row } from "./scenario/results.ts";
import type { Job, Runtime } from "./scenario/suite.ts";
import { SUITES } from "./suites/index.ts";

const errorsIn = ({ cells }: Row): string[] =>
  Object.values(cells).flatMap((cell) => (isFailure(cell) && !cell.unavailable ? [cell.error] : []));

/** Builds before anything is timed. A program that does not build fails only the rows that need it. */
async function buildPrograms(suites: string[]): Promise<boolean> {
  let sound = true;
  for (const program of new Set(suites.flatMap((suite) => SUITES[suite].programs ?? []))) {
    console.error(`Building ${program}`);
    const problem = await built(program).then(() => undefined, failure);
    if (problem && !problem.unavailable) sound = false;
  }
  return sound;
}

async function measure(suite: string, id: Runtime, { settings, circuits, flags }: Options): Promise<Report> {
  console.error(`\n${suite} in ${id}`);
  const start = performance.now();
  const rows: Row[] = [];
  function onRow(row: Row): void {
    rows.push(row);
    console.error(`  ${Object.values(row.cells).map(cellText).filter(Boolean).join(" | ")}`);
    for (const error of errorsIn(row)) console.error(error);
  }

  using host = hostRoutes(id, SUITES[suite].programs ?? [], dataFiles(circuits));
  const job: Job = { suite, runtime: id, settings };
  await runModule(id, { module: "run", argument: job, routes: host.routes, onLog: onRow }).catch((error) =>
    onRow({ table: "Stopped early", cells: { Failure: failure(error) } }),
  );
  const seconds = Math.round((performance.now() - start) / 1000);
  console.error(`  took ${seconds} s`);
  const runtime = { id, ...runtimeVersion(id) };
  const versions = await peerVersions(SUITES[suite]);
  return {
    suite,
    runtime,
    flags,
    date: new Date().toISOString(),
    seconds,
    hardware: hardware(),
    versions,
    rows,
  };
}

async function measureAndSave(suite: string, options: Options): Promise<Report[]> {
  const reports: Report[] = [];
  for (const runtime of options.runtimes ?? SUITES[suite].runtimes) {
    const report = await measure(suite, runtime, options);
    if (report.rows.length === 0) continue;
    save(report, Boolean(options.settings.smoke));
    reports.push(report);
  }
  return reports;
}

await main(async () => {
  const options = parseOptions();
  const smoke = Boolean(options.settings.smoke);
  if (options.against) await unpack(options.against);
  let sound = options.saved || (await buildPrograms(options.suites));

  for (const suite of options.prepare ? [] : options.suites) {
    const reports = options.saved ? savedReports(suite, smoke) : await measureAndSave(suite, options);
    if (reports.length === 0) {
      console.error(`${suite} has no ${options.saved ? "saved results" : "row for that curve and group"}.`);
      continue;
    }
    console.log(`\n## ${suite}\n\n${renderSuite(reports)}`);
    if (reports.some(({ rows }) => rows.flatMap(errorsIn).length > 0)) sound = false;
    if (options.write) publish(suite, savedReports(suite, smoke));
  }
  if (!sound) throw new ScriptError("\nSomething failed; see above.");
});
