/** A statement's proof: on a prover that is open, or on one that opens meanwhile. */
import { hasCode } from "../errors.ts";
import type { CallOptions, ProgressDetail } from "../types.ts";
import { withController } from "../util/abort.ts";
import { Progress, split } from "../util/progress.ts";
import { type Hooks, Opening, type Parts } from "./open.ts";
import type { ProverSettings } from "./options.ts";
import { prove } from "./prove.ts";
import type { ProofResult, ProveOptions, ProverInfo } from "./types.ts";
import { FORGEABLE_NOTE } from "./verifying-key.ts";
import type { Statement } from "./witness.ts";

/** `onTurn` hears when the engine starts on it. */
export async function proveOn(
  { key, circuit }: Parts,
  statement: Statement,
  options: ProveOptions,
  onTurn?: () => void,
): Promise<ProofResult> {
  await withController([options.signal, key.runner.pool.crew.signal], ({ signal }) =>
    statement.prepare(circuit, signal),
  );
  return key.runner.run(options, async (job) => {
    onTurn?.();
    const witness = await job.awaitInput(statement.witness(key.header, circuit, job.signal));
    return prove(job, await key.forJob(job), witness, options, job.report);
  });
}

/** Each step starts as soon as its part of the key is there. The caller disposes of the `opening`. */
export function openAndProve(
  source: unknown,
  statement: Statement,
  settings: ProverSettings,
  onResponse?: Hooks["onResponse"],
): Promise<{ opening: Opening; parts: Parts; result: ProofResult }> {
  return withController([settings.signal], async (controller) => {
    const { signal } = controller;
    const progress = new Progress(settings.onProgress, controller);
    const [reportLoad, reportProof] = split(progress.report, [3, 1]);
    // A packed key's circuit runs before its hash has matched, and a false one could log the input.
    const heldLines: string[] = [];
    const hold =
      settings.integrity && settings.circuit === undefined
        ? (line: string) => heldLines.push(line)
        : undefined;
    const tellLines = (): void => {
      for (const line of heldLines.splice(0)) (settings.onLog ?? console.log)(line);
    };
    const follow = progress.following(reportLoad);
    progress.start();
    const opening = new Opening(
      source,
      { ...settings, signal },
      {
        onResponse,
        onArrival(fraction, detail) {
          follow(fraction, detail);
          if (fraction >= 1 && detail.phase === "load") progress.enter("compute");
        },
        async meanwhile(job, key, circuit) {
          heldLines.length = 0;
          const witness = await statement.witness(key.header, circuit, opening.signal, hold);
          // The key may start anew, and need the witness again.
          const { format, reduce, suffix } = witness;
          return prove(
            job,
            key,
            { bytes: job.secret(witness.bytes.slice()), format, reduce, suffix },
            settings,
            reportProof,
          );
        },
      },
    );
    statement.prepare(opening.givenCircuit, opening.signal).catch((error) => opening.abort(error));
    try {
      const parts = await opening.ready;
      if (parts.firstProof) tellLines();
      const onProgress: CallOptions["onProgress"] = (fraction, { phase }: ProgressDetail) => {
        progress.enter(phase);
        reportProof(fraction);
      };
      const result =
        parts.firstProof ?? (await proveOn(parts, statement, { ...settings, signal, onProgress }));
      progress.finish();
      return { opening, parts, result };
    } catch (error) {
      await opening.dispose();
      if (hasCode(error, "BAD_INPUT", "BAD_WITNESS")) tellLines();
      throw error;
    }
  });
}

export function infoOf({ key, circuit }: Parts): ProverInfo {
  const { info } = key.runner.pool;
  const { nVars, nPublic, domainSize } = key.header;
  const notes = [
    ...info.notes,
    ...(key.verifyingKey.isForgeable ? [FORGEABLE_NOTE] : []),
    ...(circuit?.notes ?? []),
  ];
  return {
    ...info,
    notes,
    nVars,
    nPublic,
    domainSize,
    resident: key.resident !== undefined,
    circuit: circuit?.kind,
  };
}
