import { perform } from "./benchmark/perform.ts";
import { probeDevice } from "./benchmark/probe.ts";
import { Run } from "./benchmark/run.ts";
import { STOPPED, unfinishedLoop } from "./benchmark/saved-loop.ts";
import { newReport, type Report } from "./report/report.ts";
import { describeRefusal, parseSettings, RUN_KINDS, type Settings, toQuery } from "./settings.ts";
import { bindControls, showControls, showStall } from "./view/controls.ts";
import { showDevice } from "./view/device.ts";
import { byId, nextPaint, showWarnings } from "./view/dom.ts";
import type { OwnFiles } from "./view/dropped-files.ts";
import { buildOptions, showOptions } from "./view/options.ts";
import { buildOwnFiles, canProve, showOwnFiles } from "./view/own-files.ts";
import { fetchChartsIfNeeded, showResults } from "./view/results.ts";

const query = new URLSearchParams(location.search);
const link = parseSettings(query);
const resumed = unfinishedLoop();

let settings = link.settings;
let files: OwnFiles = {};
/** The latest run, in whatever stage. */
let run: Run | undefined;
/** Ends the probe. One engine lives at a time, since a phone may refuse the memory for a second. */
let probing = new AbortController();

/** Shows what the current settings get on this device. */
async function probe(): Promise<void> {
  probing.abort();
  probing = new AbortController();
  const { signal } = probing;
  showDevice(undefined, settings);
  const found = await probeDevice(settings, signal, showStall);
  if (!signal.aborted) showDevice(found, settings);
}

function changeSettings(changed: Settings, problems: string[]): void {
  settings = changed;
  history.replaceState(null, "", location.pathname + toQuery(settings));
  showOptions(settings, problems);
  showResults(run?.report, settings);
  probe();
}

function changeFiles(changed: OwnFiles): void {
  files = changed;
  showOwnFiles(files);
  showControls(run, canProve(files));
}

async function drawResults({ report, downloads }: Run): Promise<void> {
  const { device, info, status } = report;
  // A run's failed downloads are among its own notices.
  if (device && info) showDevice({ device, info, failedDownloads: [] }, settings);
  else if (status !== "running") probe();
  if (status === "running") await fetchChartsIfNeeded(report, downloads);
  await showResults(report, settings);
  await nextPaint();
}

function start(report: Report): void {
  probing.abort();
  const onChange = () => showControls(run, canProve(files));
  run = new Run(report, { onChange, onStall: showStall, onResults: drawResults });
  onChange();
  run.conduct((started) => perform(started, files));
}

/** In three tasks, since together they would hold the page's thread for too long. */
async function openPage(): Promise<void> {
  const asked = query.get("run");
  const kind = RUN_KINDS.find((name) => name === asked);
  if (asked !== null && !kind) link.problems.push(describeRefusal("run", asked, RUN_KINDS));
  byId("no-script").remove();
  showWarnings("link-problems", resumed?.linkProblems ?? link.problems);
  showDevice(undefined, settings);
  showResults(undefined, settings);
  await nextPaint();

  buildOptions(changeSettings);
  showOptions(settings);
  buildOwnFiles(changeFiles);
  showOwnFiles(files);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
    showResults(run?.report, settings),
  );
  await nextPaint();

  bindControls(
    (chosen) => start(newReport(chosen, settings, link.problems)),
    () => run?.stop(),
  );
  showControls(run, canProve(files));
  byId("looping").remove();
  if (resumed) start(resumed);
  else if (kind) start(newReport(kind, settings, link.problems));
  else probe();
  if (resumed && location.hash === STOPPED) run?.stop();
}

if (document.readyState === "loading") addEventListener("DOMContentLoaded", openPage);
else openPage();
