import { conduct } from "./benchmark/conduct.ts";
import { type Probe, probeDevice } from "./benchmark/device.ts";
import { unfinishedLoop } from "./benchmark/reload-loop.ts";
import { newReport, type Report } from "./report/report.ts";
import { describeRefusal, parseSettings, RUN_KINDS, type Settings, toQuery } from "./settings.ts";
import { showDevice } from "./view/device.ts";
import { byId, fill, notice } from "./view/dom.ts";
import { buildOptions, showOptions } from "./view/options.ts";
import { showResults } from "./view/results.ts";
import { onStart, showIdle, showProgress, showRunning } from "./view/run-bar.ts";

const query = new URLSearchParams(location.search);
const link = parseSettings(query);
const resumed = unfinishedLoop();

let settings = resumed?.settings ?? link.settings;
let report: Report | undefined;
let probed: { key: string; probe: Promise<Probe> } | undefined;

/** What the current settings get on this device. An engine is started only if they differ, or the last one failed. */
function probe(): Promise<Probe> {
  const key = [settings.curve, settings.backend, settings.mode, settings.threads].join();
  if (probed?.key === key) return probed.probe;
  const asked = settings;
  showDevice(undefined, asked);
  // One engine at a time: a phone may refuse the memory for a second.
  const current = { key, probe: Promise.resolve(probed?.probe).then(() => probeDevice(asked)) };
  probed = current;
  current.probe.then((found) => {
    if (probed !== current) return;
    showDevice(found, asked);
    if (found.error !== undefined) probed = undefined;
  });
  return current.probe;
}

function changeSettings(changed: Settings): void {
  settings = changed;
  history.replaceState(null, "", location.pathname + toQuery(settings));
  fill(byId("link-problems"));
  showOptions(settings);
  showResults(report, settings);
  probe();
}

/** Lets the browser paint. A hidden tab paints nothing, so the wait is bounded. */
function nextPaint(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

async function run(started: Report): Promise<void> {
  const stop = new AbortController();
  report = started;
  const show = () => showResults(started, settings);
  async function onRow(): Promise<void> {
    await show();
    await nextPaint();
  }
  byId("report").removeAttribute("data-done");
  show();
  showRunning(() => stop.abort());
  await conduct({ report, signal: stop.signal, onProgress: showProgress, onRow }, probe);
  showIdle();
  await show();
  const { device, info } = started;
  if (device && info) showDevice({ device, info }, settings);
  else probe();
}

const asked = query.get("run");
const kind = RUN_KINDS.find((name) => name === asked);
if (asked !== null && !kind) link.problems.push(describeRefusal("run", asked, RUN_KINDS));
fill(byId("link-problems"), ...link.problems.map((problem) => notice(problem, "warning")));

buildOptions(changeSettings);
showOptions(settings);
showDevice(resumed?.device && resumed.info && { device: resumed.device, info: resumed.info }, settings);
onStart((chosen) => run(newReport(chosen, settings)));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => showResults(report, settings));

if (resumed) run(resumed);
else if (kind) run(newReport(kind, settings));
else {
  showResults(undefined, settings);
  probe();
}
