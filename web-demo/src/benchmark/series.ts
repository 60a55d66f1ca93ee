import { MsmError } from "msm-wasm";
import type { Contender } from "../contenders/contender.ts";
import { VisitorError } from "../failures.ts";
import { isTimed, type Outcome, type Report, type Row, type Trial, timed } from "../report/report.ts";
import { measure, type OnStage, skipFor } from "./measure.ts";
import type { Run } from "./run.ts";
import { type Series, trialName } from "./schedule.ts";

/** Turns "this device cannot" and "this file did not arrive" into a skip. Anything else ends the run. */
function asSkip(error: unknown, signal: AbortSignal): Outcome {
  signal.throwIfAborted();
  const isLimit =
    error instanceof MsmError && ["OUT_OF_MEMORY", "UNSUPPORTED", "LOAD_FAILED"].includes(error.code);
  if (isLimit || error instanceof RangeError || error instanceof VisitorError) return skipFor(error);
  throw error;
}

/** The bucket method's cost grows as n / log n. */
const work = (n: number): number => n / Math.log2(n);

/** Only a time of the same peer predicts another, so its first size always runs. */
function overTimeLimit({ limitSeconds }: Series, earlier: Row[], { n }: Trial): Outcome | undefined {
  const previous = earlier.findLast(isTimed);
  if (!limitSeconds || !previous) return;
  const seconds = (previous.ms / 1000) * (work(n) / work(previous.n));
  if (seconds <= limitSeconds) return;
  return { reason: `It would take about ${Math.ceil(seconds)} s. The peer limit is ${limitSeconds} s.` };
}

async function runSeries(series: Series, run: Run, stageOf: (trial: Trial) => OnStage): Promise<void> {
  const { report, signal } = run;
  const rows: Row[] = [];
  async function record(trial: Trial, outcome: Outcome, setup = series.setup): Promise<void> {
    const row = { list: series.list, ...trial, ...setup, ...outcome };
    rows.push(row);
    report.rows.push(row);
    await run.showResults();
  }

  let contender: Contender;
  try {
    stageOf(series.trials[0])("starting", 0);
    contender = await series.start(run);
  } catch (error) {
    const skip = asSkip(error, signal);
    for (const trial of series.trials) await record(trial, skip);
    return;
  }

  signal.addEventListener("abort", contender.dispose);
  try {
    for (const trial of series.trials) {
      signal.throwIfAborted();
      const outcome =
        overTimeLimit(series, rows, trial) ??
        (await measure(contender, trial, series.repeats, stageOf(trial)).catch((error) =>
          asSkip(error, signal),
        ));
      await record(trial, outcome, contender.setup);
    }
  } finally {
    signal.removeEventListener("abort", contender.dispose);
    await contender.dispose();
  }
}

/** Scaling and drift are relative to the main measurement of their size, and pointless without it. */
function hasPurpose({ list, trials }: Series, report: Report): boolean {
  const isRelative = list === "scaling" || list === "recheck";
  return !isRelative || timed(report, "results").some(({ n }) => n === trials[0].n);
}

/** A trial's rough share of the progress bar: its repeats, plus calls that grow with its size. */
const weight = ({ list }: Series, { n }: Trial): number => 1 + (n / 2 ** 16) * (list === "peers" ? 6 : 3);

export async function runSchedule(schedule: Series[], run: Run): Promise<void> {
  const weightOf = (series: Series, trials: Trial[]) => trials.reduce((sum, t) => sum + weight(series, t), 0);
  const total = schedule.reduce((sum, series) => sum + weightOf(series, series.trials), 0);
  let done = 0;
  for (const series of schedule) {
    run.signal.throwIfAborted();
    if (hasPurpose(series, run.report))
      await runSeries(series, run, (trial) => (stage, share) => {
        const before = done + weightOf(series, series.trials.slice(0, series.trials.indexOf(trial)));
        const fraction = (before + share * weight(series, trial)) / total;
        run.advance({ title: series.title, detail: `${trialName(trial)}: ${stage}`, fraction });
      });
    done += weightOf(series, series.trials);
  }
}
