import { figure, type Row } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

/** Browsers report no task that is shorter. */
const LONG_TASK_MS = 50;
const POLL_MS = 100;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** A visitor's browser is already running. This one is still starting, and its first text loads the system's fonts. */
async function letBrowserStart(): Promise<void> {
  document.documentElement.append("The benchmark page");
  await sleep(2500);
}

/** Opens the page in a frame, which shares this thread, and waits for its report. */
async function visit(query: string) {
  const longTasks: number[] = [];
  const observer = new PerformanceObserver((list) =>
    longTasks.push(...list.getEntries().map((task) => task.duration)),
  );
  observer.observe({ type: "longtask" });
  const frame = Object.assign(document.createElement("iframe"), {
    src: `/page/?${query}`,
    width: 360,
    height: 740,
  });
  const start = performance.now();
  document.documentElement.append(frame);
  try {
    for (;;) {
      await sleep(POLL_MS);
      const json = frame.contentDocument?.querySelector("#report[data-done]")?.textContent;
      if (json) return { report: JSON.parse(json), ms: performance.now() - start, longTasks };
    }
  } finally {
    observer.disconnect();
    frame.remove();
  }
}

async function timeRun(query: string, atMost?: number): Promise<Row["cells"]> {
  const { report, ms, longTasks } = await visit(query);
  if (report.status !== "complete" || report.skipped.length > 0) {
    throw new Error(`The run is ${report.status}, with ${JSON.stringify(report.notices)}`);
  }
  return {
    "From opening to the report": figure(ms, "ms", { atMost }),
    "Longest task":
      longTasks.length > 0
        ? figure(Math.max(...longTasks), "ms", { atMost: LONG_TASK_MS })
        : `At most ${LONG_TASK_MS} ms`,
  };
}

export const page: Suite = {
  summary: "The benchmark page's runs, and the longest task on its thread",
  // No other browser reports long tasks.
  runtimes: ["chromium"],
  programs: ["page"],
  async run(bench) {
    await letBrowserStart();
    const sizes = bench.settings.smoke ? "&sizes=8,9" : "";
    const table = "The benchmark page, 360 pixels wide";
    await bench.measure(table, { Run: "quick" }, () => timeRun(`run=quick${sizes}`, 15_000));
    await bench.measure(table, { Run: "proof" }, () => timeRun("run=proof"));
  },
};
