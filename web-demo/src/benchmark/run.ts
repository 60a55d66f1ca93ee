import { Downloads, type DownloadWatcher } from "../downloads/downloads.ts";
import { explain } from "../failures.ts";
import { byteSize } from "../format.ts";
import { isWrong, type Report } from "../report/report.ts";
import { keepInSight } from "./visibility.ts";

/** Stop gives way to the start button. A tap that comes this soon was still meant for Stop. */
const REST_MS = 1000;

/** A run only moves forward through these. Its report is final from `resting`, and the next may start at `over`. */
export type Stage = "running" | "stopping" | "resting" | "over";

export interface Progress {
  title: string;
  detail: string;
  fraction: number;
}

export interface RunWatcher {
  /** The stage or the progress has changed. */
  onChange(run: Run): void;
  onStall: DownloadWatcher["onStall"];
  /** Settles once the page has drawn the report, so that drawing never competes with timing. */
  onResults(run: Run): Promise<void>;
}

/** The one state of a run. The buttons follow from `stage` and `progress`, and the results from `report`. */
export class Run {
  readonly report: Report;
  readonly downloads: Downloads;
  readonly #stop = new AbortController();
  readonly #watcher: RunWatcher;
  #stage: Stage = "running";
  #progress: Progress = { title: "Starting", detail: "Checking this device", fraction: 0 };

  constructor(report: Report, watcher: RunWatcher) {
    this.report = report;
    this.#watcher = watcher;
    this.downloads = new Downloads(this.signal, {
      onBytes: (name, received) => this.advance({ detail: `Downloading ${name}: ${byteSize(received)}` }),
      onStall: watcher.onStall,
      onFailure: (notice) => report.failedDownloads.push(notice),
    });
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get stage(): Stage {
    return this.#stage;
  }

  get progress(): Progress {
    return this.#progress;
  }

  advance(change: Partial<Progress>): void {
    this.#progress = { ...this.#progress, ...change };
    this.#watcher.onChange(this);
  }

  showResults(): Promise<void> {
    return this.#watcher.onResults(this);
  }

  stop(): void {
    if (this.#stage !== "running") return;
    this.#enter("stopping");
    this.#stop.abort();
  }

  /** Takes `work` to its end, however that comes, and records it in the report. Never rejects. */
  async conduct(work: (run: Run) => Promise<void>): Promise<void> {
    const { report, signal } = this;
    const ended = new AbortController();
    keepInSight(ended.signal, () => {
      report.wasHidden = true;
    });
    try {
      await this.showResults();
      await work(this);
    } catch (error) {
      if (!signal.aborted) report.failure = explain(error);
    }
    ended.abort();
    report.seconds = (Date.now() - Date.parse(report.date)) / 1000;
    if (report.failure || report.rows.some(isWrong)) report.status = "failed";
    else report.status = signal.aborted ? "stopped" : "complete";
    this.#enter("resting");
    setTimeout(() => this.#enter("over"), REST_MS);
    await this.showResults();
  }

  #enter(stage: Stage): void {
    this.#stage = stage;
    this.#watcher.onChange(this);
  }
}
