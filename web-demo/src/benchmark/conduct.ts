import { messageOf } from "../format.ts";
import { isWrong } from "../report/report.ts";
import type { Probe } from "./device.ts";
import { continueLoop } from "./reload-loop.ts";
import { type Run, runSchedule } from "./run.ts";
import { scheduleRun } from "./schedule.ts";

/** Keeps the screen on until `signal` aborts, and calls `onHidden` whenever the tab is out of sight. */
function keepInSight(signal: AbortSignal, onHidden: () => void): void {
  async function onVisibilityChange(): Promise<void> {
    if (document.hidden) return onHidden();
    // Hiding a tab drops its lock. Low-power mode may refuse one, and the run is still worth having.
    const lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (signal.aborted) await lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  }
  document.addEventListener("visibilitychange", onVisibilityChange, { signal });
  onVisibilityChange();
}

async function perform(run: Run, probe: () => Promise<Probe>): Promise<void> {
  const { report, signal } = run;
  if (report.kind === "reload") return continueLoop(run);
  const stopped = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(signal.reason)),
  );
  const found = await Promise.race([probe(), stopped]);
  report.device = found.device;
  if (found.error !== undefined) throw new Error(found.error);
  report.info = found.info;
  await runSchedule(scheduleRun(report.kind, report.settings, found.info), run);
}

/** Takes a run to its end, however that comes, and records it in the report. Never rejects. */
export async function conduct(run: Run, probe: () => Promise<Probe>): Promise<void> {
  const { report, signal } = run;
  const ended = new AbortController();
  keepInSight(ended.signal, () => {
    report.wasHidden = true;
  });
  try {
    await perform(run, probe);
  } catch (error) {
    if (!signal.aborted) report.error = messageOf(error);
  }
  ended.abort();
  report.seconds = (Date.now() - Date.parse(report.date)) / 1000;
  if (report.error !== undefined || report.rows.some(isWrong)) report.status = "failed";
  else report.status = signal.aborted ? "stopped" : "complete";
}
