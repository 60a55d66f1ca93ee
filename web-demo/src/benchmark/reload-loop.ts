/** One checked MSM on each of many page loads. iOS frees a page's wasm memory late, so only this shows it running out. */

import { messageOf } from "../format.ts";
import type { Outcome, Report, Setup } from "../report/report.ts";
import { focusSize } from "../settings.ts";
import { describeDevice } from "./device.ts";
import { engineContender, startEngine } from "./engine.ts";
import { measure } from "./measure.ts";
import type { Run } from "./run.ts";
import { trialName } from "./schedule.ts";

const STORAGE_KEY = "msm-wasm reload loop";
/** Long enough to see the row, and to reach Stop. */
const PAUSE_MS = 400;
const ENDED_EARLY = "The page ended before its result, as when a browser kills it for using too much memory.";

const save = (report: Report): void => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(report));

/** The report that the previous page load left to be continued. */
export function unfinishedLoop(): Report | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null") ?? undefined;
  } catch {
    // Storage is blocked, so no loop can have started.
    return undefined;
  }
}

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

async function runRound({ report, signal, onProgress }: Run): Promise<Report> {
  const { settings, rows } = report;
  const trial = trialOf(report);
  const onStage = (stage: string, share: number) =>
    onProgress({
      title: `Page load ${rows.length + 1} of ${settings.reloads}`,
      detail: `${trialName(trial)}: ${stage}`,
      fraction: (rows.length + share) / settings.reloads,
    });
  let setup: Setup | undefined;
  try {
    onStage("starting", 0);
    // Like an app that the user reloads, the loop leaves its engine for the browser to clear up.
    const engine = await startEngine(settings, signal);
    signal.addEventListener("abort", () => engine.dispose());
    report.info ??= engine.info;
    const contender = engineContender(engine, settings, new Map());
    setup = contender.setup;
    return withRow(report, await measure(contender, trial, { least: 0, most: 0 }, onStage), setup);
  } catch (error) {
    signal.throwIfAborted();
    return withRow(report, { reason: messageOf(error) }, setup);
  }
}

/** Runs this page load's round. Settles only if it was the last; otherwise the page reloads. */
export async function continueLoop(run: Run): Promise<void> {
  const { report, signal } = run;
  const isOver = () => report.rows.length >= report.settings.reloads;
  try {
    report.device ??= await describeDevice();
    if (isOver()) return;
    // A page that is killed cannot say so. This is what the next load finds, unless the round ends.
    save(withRow(report, { reason: ENDED_EARLY }));
    report.rows = (await runRound(run)).rows;
    await run.onRow();
    if (isOver()) return;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    signal.throwIfAborted();
    save(report);
    // The next load scrolls to the results itself.
    history.scrollRestoration = "manual";
    location.reload();
    await new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  } finally {
    sessionStorage.removeItem(STORAGE_KEY);
  }
}
