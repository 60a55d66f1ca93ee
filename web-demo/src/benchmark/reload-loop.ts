/** One checked MSM on each of many page loads. iOS frees a page's wasm memory late, so only this shows it running out. */

import { abortable, onAbort } from "../../../js/util/abort.ts";
import { engineContender, startEngine } from "../contenders/engine.ts";
import type { Outcome, Report, Setup } from "../report/report.ts";
import { focusSize, toQuery } from "../settings.ts";
import { measure, skipFor } from "./measure.ts";
import type { Run } from "./run.ts";
import { forgetLoop, LOOPING, markLeft, saveLoop } from "./saved-loop.ts";
import { trialName } from "./schedule.ts";

/** Long enough to see the row, and to reach Stop. */
const PAUSE_MS = 400;
const ENDED_EARLY = "The page ended before its result, as when a browser kills it for using too much memory.";
const INTERRUPTED = "Interrupted by a refresh.";

function withRow(report: Report, outcome: Outcome, setup: Setup = { implementation: "msm-wasm" }): Report {
  const row = {
    list: "results",
    pageLoad: report.rows.length + 1,
    ...trialOf(report),
    ...setup,
    ...outcome,
  } as const;
  return { ...report, rows: [...report.rows, row] };
}

function trialOf({ settings }: Report) {
  const { curve, group, accumulator } = settings;
  return { curve, group, n: focusSize(settings), accumulator };
}

async function runRound(run: Run): Promise<Report> {
  const { report, signal } = run;
  const { settings, rows } = report;
  const trial = trialOf(report);
  const onStage = (stage: string, share: number) =>
    run.advance({
      title: `Page load ${rows.length + 1} of ${settings.reloads}`,
      detail: `${trialName(trial)}: ${stage}`,
      fraction: (rows.length + share) / settings.reloads,
    });
  let setup: Setup | undefined;
  try {
    onStage("starting", 0);
    // Like an app that the user reloads, the loop leaves its engine for the browser to clear up.
    const engine = await startEngine(settings, run);
    onAbort(signal, () => engine.dispose());
    report.info ??= engine.info;
    const contender = engineContender(engine, settings, new Map());
    setup = contender.setup;
    return withRow(report, await measure(contender, trial, { least: 0, most: 0 }, onStage), setup);
  } catch (error) {
    signal.throwIfAborted();
    return withRow(report, skipFor(error), setup);
  }
}

/** Rejects when the run is stopped, which also calls off the reload. */
function reload({ signal }: Run): Promise<never> {
  // The next load scrolls to the results itself.
  history.scrollRestoration = "manual";
  history.replaceState(null, "", LOOPING);
  location.reload();
  onAbort(signal, () => window.stop());
  return abortable(new Promise(() => {}), signal);
}

/** Runs this page load's round. Settles only if it was the last; otherwise the page reloads. */
export async function continueLoop(run: Run): Promise<void> {
  const { report, signal } = run;
  const isOver = () => report.rows.length >= report.settings.reloads;
  // With `run=reload` left in the address, any later load of it would begin another loop.
  const resetAddress = () => history.replaceState(null, "", location.pathname + toQuery(report.settings));
  resetAddress();
  const noteInterruption = () => saveLoop(withRow(report, { reason: INTERRUPTED, isInterrupted: true }));
  addEventListener("pagehide", noteInterruption);
  addEventListener("pagehide", markLeft);
  // A browser may bring back the very page that the visitor left.
  addEventListener("pageshow", ({ persisted }) => persisted && run.stop(), { signal });
  try {
    if (isOver() || signal.aborted) return;
    // A page that is killed cannot say so. This is what the next load finds, unless the round ends.
    saveLoop(withRow(report, { reason: ENDED_EARLY }));
    report.rows = (await runRound(run)).rows;
    removeEventListener("pagehide", noteInterruption);
    saveLoop(report);
    await run.showResults();
    if (isOver()) return;
    await abortable(new Promise((resolve) => setTimeout(resolve, PAUSE_MS)), signal);
    await reload(run);
  } finally {
    removeEventListener("pagehide", noteInterruption);
    resetAddress();
    forgetLoop();
  }
}
