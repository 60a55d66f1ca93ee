/** How a reload loop passes from one page load to the next, and to no other visit. */

import type { Report } from "../report/report.ts";
import { toQuery } from "../settings.ts";

const STORAGE_KEY = "msm-wasm reload loop";
/** No round takes this long, so an older loop was abandoned. */
const MAX_AGE_MS = 10 * 60_000;

/** Fragments of the address. At the first, the bare HTML shows a Stop, which leads to the second. */
export const [LOOPING, STOPPED] = ["#looping", "#stopped"];

interface SavedLoop {
  report: Report;
  savedAt: number;
  /** The page closed in good order, which one that is killed does not. */
  wasLeft?: boolean;
}

const write = (saved: SavedLoop): void => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(saved));

function read(): SavedLoop | null {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {
    // Storage is blocked, so no loop can have started.
    return null;
  }
}

export const saveLoop = (report: Report): void => write({ report, savedAt: Date.now() });

export const forgetLoop = (): void => sessionStorage.removeItem(STORAGE_KEY);

export function markLeft(): void {
  const saved = read();
  if (saved) write({ ...saved, wasLeft: true });
}

/** The report to continue, if the page before was reloaded or killed. A loop that the visitor left is dropped. */
export function unfinishedLoop(): Report | undefined {
  const saved = read();
  if (!saved) return;
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isNextLoad =
    Date.now() - saved.savedAt < MAX_AGE_MS &&
    location.search === toQuery(saved.report.settings) &&
    (!saved.wasLeft || navigation?.type === "reload");
  if (isNextLoad) return saved.report;
  forgetLoop();
}
