import { detectFeatures, type EngineInfo } from "msm-wasm";
import { startEngine } from "../contenders/engine.ts";
import { Downloads, type DownloadWatcher } from "../downloads/downloads.ts";
import type { Context } from "../downloads/engine-files.ts";
import { explain, type Failure } from "../failures.ts";
import type { Device } from "../report/report.ts";
import type { Settings } from "../settings.ts";

/** What only Chromium tells. Its user agent string names no phone. */
interface ChromiumNavigator {
  deviceMemory?: number;
  userAgentData?: {
    getHighEntropyValues(hints: string[]): Promise<{ model?: string; architecture?: string }>;
  };
}

export async function describeDevice(): Promise<Device> {
  const { deviceMemory, userAgentData } = navigator as ChromiumNavigator;
  const hints = await userAgentData?.getHighEntropyValues(["model", "architecture"]).catch(() => undefined);
  return {
    userAgent: navigator.userAgent,
    model: hints?.model || undefined,
    architecture: hints?.architecture || undefined,
    memoryGiB: deviceMemory,
    isolated: globalThis.crossOriginIsolated === true,
    ...(await detectFeatures()),
  };
}

/** Starts an engine just to learn what these settings get on this device. */
export async function probeEngine(settings: Settings, context: Context): Promise<EngineInfo> {
  const engine = await startEngine(settings, context);
  await engine.dispose();
  return engine.info;
}

/** What the device gets, or why it gets nothing. */
export type Probe = { device: Device; info: EngineInfo; failedDownloads: string[] } | { error: Failure };

/** A probe outside any run. */
export async function probeDevice(
  settings: Settings,
  signal: AbortSignal,
  onStall: DownloadWatcher["onStall"],
): Promise<Probe> {
  const failedDownloads: string[] = [];
  const downloads = new Downloads(signal, { onStall, onFailure: (notice) => failedDownloads.push(notice) });
  try {
    const device = await describeDevice();
    return { device, info: await probeEngine(settings, { signal, downloads }), failedDownloads };
  } catch (error) {
    return { error: explain(error) };
  }
}
