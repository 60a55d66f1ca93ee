import { commitToBlobs } from "./blob.ts";
import { describeDevice, probeEngine } from "./probe.ts";
import { makeProof } from "./proof.ts";
import type { ProofFiles } from "./proof-files.ts";
import { continueLoop } from "./reload-loop.ts";
import type { Run } from "./run.ts";
import { scheduleRun } from "./schedule.ts";
import { runSchedule } from "./series.ts";

/** The work of each kind of run. A proof is of the visitor's files, if there are any. */
export async function perform(run: Run, files: ProofFiles): Promise<void> {
  const { report } = run;
  const { kind, settings } = report;
  report.device ??= await describeDevice();
  if (kind === "reload") return continueLoop(run);
  if (kind === "proof") return makeProof(run, files);
  if (kind === "blob") return commitToBlobs(run);
  report.info = await probeEngine(kind === "compare" ? { ...settings, backend: "auto" } : settings, run);
  await runSchedule(scheduleRun(kind, settings, report.info, report.device), run);
}
