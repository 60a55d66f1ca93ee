import type { Progress } from "../benchmark/run.ts";
import type { RunKind } from "../settings.ts";
import { byId } from "./dom.ts";

const START_BUTTONS: Record<RunKind, string> = {
  quick: "start",
  compare: "start-compare",
  reload: "start-reload",
};

export function onStart(start: (kind: RunKind) => void): void {
  for (const [kind, id] of Object.entries(START_BUTTONS)) byId(id).onclick = () => start(kind as RunKind);
}

function setRunning(isRunning: boolean): void {
  for (const id of [...Object.values(START_BUTTONS), "options-fields"]) {
    byId(id).toggleAttribute("disabled", isRunning);
  }
  byId("start").hidden = isRunning;
  byId("progress").hidden = !isRunning;
}

export function showProgress({ title, detail, fraction }: Progress): void {
  // The title is a live region, and writing it again would have it read out again.
  if (byId("progress-title").textContent !== title) byId("progress-title").textContent = title;
  byId("progress-detail").textContent = detail;
  byId<HTMLProgressElement>("progress-bar").value = fraction;
}

/** Swaps the start button for progress and Stop, and brings the results into view. */
export function showRunning(stop: () => void): void {
  setRunning(true);
  showProgress({ title: "Starting", detail: "Checking this device", fraction: 0 });
  // The second click of a double click lands here, and was not meant for Stop.
  byId("stop").onclick = (event) => event.detail < 2 && stop();
  byId("stop").focus({ preventScroll: true });
  byId("headline").scrollIntoView();
}

export function showIdle(): void {
  const hadFocus = document.activeElement === byId("stop");
  setRunning(false);
  // Stop has gone, so the keyboard and the screen reader move on to the answer.
  if (hadFocus) byId("headline").focus({ preventScroll: true });
}
