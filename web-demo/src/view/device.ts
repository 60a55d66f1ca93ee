import type { EngineInfo } from "msm-wasm";
import type { Probe } from "../benchmark/probe.ts";
import { backendName, MODES } from "../catalog.ts";
import { byteSize, counted } from "../format.ts";
import type { Device } from "../report/report.ts";
import type { Settings } from "../settings.ts";
import { byId, element, fill, notice } from "./dom.ts";

const CHOSEN = "Chosen in the options.";

function whyBackend({ backend }: EngineInfo, device: Device): string {
  if (backend === "fma") return "This browser has vectors with a fused multiply-add.";
  if (backend === "wide") return "This browser multiplies whole 64-bit words.";
  if (backend === "simd")
    return `Integer vectors${device.fma ? "" : ": this browser has no fused multiply-add"}.`;
  return `Plain arithmetic${device.simd ? "" : ": this browser has no vector instructions"}.`;
}

function whyMode({ mode }: EngineInfo, device: Device): string {
  if (mode === "shared") return "The page is isolated, so all threads share one memory.";
  if (mode === "inline") return "No worker is in use, so the page's own thread computes.";
  return `${device.isolated ? "Without shared memory" : "The page is not isolated, so"} each worker keeps part of the points.`;
}

function whyThreads({ threads }: EngineInfo, { cores }: Device): string {
  return threads === cores
    ? "One for each core the browser reports."
    : `Of ${counted(cores, "core")} reported.`;
}

function facts(
  probe: Exclude<Probe, { error: unknown }> | undefined,
  settings: Settings,
): [name: string, value: string, why: string][] {
  if (!probe) {
    return ["Backend", "Mode", "Threads", "Memory"].map((name) => [name, "…", "Checking this device."]);
  }
  const { info, device } = probe;
  return [
    [
      "Backend",
      backendName(info.backend),
      settings.backend === info.backend ? CHOSEN : whyBackend(info, device),
    ],
    ["Mode", MODES[info.mode], settings.mode === "auto" ? whyMode(info, device) : CHOSEN],
    ["Threads", String(info.threads), settings.threads === info.threads ? CHOSEN : whyThreads(info, device)],
    ["Memory", `Up to ${byteSize(info.maxMemory)}`, "The engine's limit here. It takes only what it needs."],
  ];
}

/** The engine's own reasons are for whoever hosts a prover, so they start folded. */
function engineNotes(notes: string[]): HTMLElement | false {
  const summary = element("summary", { class: "hint" }, `${counted(notes.length, "note")} from the engine`);
  return (
    notes.length > 0 && element("details", { class: "notes" }, summary, ...notes.map((note) => notice(note)))
  );
}

/** Shows what the device gets, or placeholders while `probe` is not yet known. */
export function showDevice(probe: Probe | undefined, settings: Settings): void {
  const panel = byId("device");
  panel.setAttribute("aria-busy", String(!probe));
  if (probe && "error" in probe) {
    fill(
      panel,
      element(
        "div",
        { role: "alert" },
        notice(`The benchmark cannot start. ${probe.error.text}`, "error", probe.error.details),
      ),
    );
    return;
  }
  const rows = facts(probe, settings).map(([name, value, why]) =>
    element(
      "div",
      {},
      element("dt", {}, name),
      element("dd", {}, value),
      element("dd", { class: "hint" }, why),
    ),
  );
  fill(
    panel,
    element("dl", { class: "facts" }, ...rows),
    ...(probe?.failedDownloads ?? []).map((text) => notice(text, "warning")),
    engineNotes(probe?.info.notes ?? []),
  );
}
