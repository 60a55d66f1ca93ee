import { detectFeatures, type EngineInfo } from "msm-wasm";
import { messageOf } from "../format.ts";
import type { Device } from "../report/report.ts";
import type { Settings } from "../settings.ts";
import { startEngine } from "./engine.ts";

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

export type Probe =
  { device: Device; info: EngineInfo; error?: undefined } | { device: Device; error: string };

/** Starts an engine just to learn what these settings get on this device. */
export async function probeDevice(settings: Settings): Promise<Probe> {
  const device = await describeDevice();
  try {
    const engine = await startEngine(settings);
    await engine.dispose();
    return { device, info: engine.info };
  } catch (error) {
    return { device, error: messageOf(error) };
  }
}
