import { readFile } from "node:fs/promises";

/** The most bytes that this process has held, on Linux. `resourceUsage` would count its parent's too. */
export async function peakMemory(): Promise<number> {
  return 1024 * Number((await readFile("/proc/self/status", "utf8")).match(/VmHWM:\s*(\d+)/)?.[1]);
}
