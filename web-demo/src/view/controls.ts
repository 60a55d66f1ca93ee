/** The buttons and the progress bar, which follow from the run's stage alone. */

import type { Run } from "../benchmark/run.ts";
import { RUN_KINDS, type RunKind } from "../settings.ts";
import { byId, showWarnings } from "./dom.ts";

const startButton = (kind: RunKind) => byId<HTMLButtonElement>(kind === "quick" ? "start" : `start-${kind}`);

export function bindControls(start: (kind: RunKind) => void, stop: () => void): void {
  for (const kind of RUN_KINDS) startButton(kind).onclick = () => start(kind);
  // The second click of a double click on the start button lands here, and was not meant for Stop.
  byId("stop").onclick = (event) => event.detail < 2 && stop();
}

export function showStall(file: string | undefined): void {
  showWarnings("stall", file ? [`The network has gone quiet. The page is still waiting for ${file}.`] : []);
}

function showProgress({ stage, progress }: Run): void {
  const title = stage === "stopping" ? "Stopping" : progress.title;
  // The title is a live region, and writing it again would have it read out again.
  if (byId("progress-title").textContent !== title) byId("progress-title").textContent = title;
  byId("progress-detail").textContent = progress.detail;
  byId<HTMLProgressElement>("progress-bar").value = progress.fraction;
}

/** `canProve` is false while the visitor's files are too few for a proof. */
export function showControls(run: Run | undefined, canProve: boolean): void {
  const stage = run?.stage ?? "over";
  const isActive = stage === "running" || stage === "stopping";
  const wasActive = !byId("progress").hidden;
  const stopHadFocus = document.activeElement === byId("stop");

  for (const kind of RUN_KINDS)
    startButton(kind).disabled = stage !== "over" || (kind === "proof" && !canProve);
  for (const id of ["options-fields", "own-files"]) byId(id).toggleAttribute("disabled", isActive);
  byId("start").hidden = isActive;
  byId("progress").hidden = !isActive;
  if (run && isActive) showProgress(run);

  if (isActive && !wasActive) {
    byId("stop").focus({ preventScroll: true });
    byId("headline").scrollIntoView();
  }
  // Stop has gone, so the keyboard and the screen reader move on to the answer.
  if (!isActive && stopHadFocus) byId("headline").focus({ preventScroll: true });
}
