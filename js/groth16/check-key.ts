import { MsmError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import { QUERIES } from "../keys/key-file.ts";
import { type StoredKey, survey } from "../keys/stored.ts";
import type { Section } from "../source/file.ts";
import { ignore, withController } from "../util/abort.ts";
import { Progress } from "../util/progress.ts";
import { Engines } from "./engines.ts";
import { captureSettings, engineOptionsIn, type ProverSettings } from "./options.ts";
import { leaveStored } from "./proving-key.ts";
import type { PackOptions } from "./types.ts";

/** Few enough that memory does not grow with the key, and enough for the subgroup check to be cheap. */
const CHECKED_AT_ONCE = 2 ** 14;

export function checkKey(key: Section, options: PackOptions): Promise<void> {
  const settings = captureSettings(options, "checkKey");
  return withController([settings.signal], async (controller) => {
    const { signal } = controller;
    const progress = new Progress(settings.onProgress, controller);
    const engines = new Engines({ ...engineOptionsIn(settings), signal });
    try {
      await checkParts(engines, await survey(key, signal), settings, signal, progress.report);
      progress.finish();
    } finally {
      await engines.end(new MsmError("DISPOSED", "The check has ended."));
    }
  });
}

/** Loads each part as a prover would. Compressing would turn a point with a wrong y into another. */
export async function checkParts(
  engines: Engines,
  stored: StoredKey,
  { validate = "subgroup", expectedKey: expected }: ProverSettings,
  signal: AbortSignal,
  report: (fraction: number) => void,
): Promise<void> {
  const runner = await engines.forKey(stored.header);
  const loading = {
    validate: validate === "none" ? "curve" : validate,
    expected,
    onCircuit: ignore,
  } as const;
  const key = await leaveStored(runner, stored, loading, signal, CHECKED_AT_ONCE);
  const total = QUERIES.reduce((sum, name) => sum + stored.header.points[name], 0);
  await runner.run({ signal }, async (job: Job) => {
    let done = 0;
    for await (const { stretches } of (await key.forJob(job)).parts) {
      for (const { places } of stretches) done += places.length;
      report(done / total);
    }
  });
}
