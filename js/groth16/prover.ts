import { expose } from "../api/internals.ts";
import { asyncDispose } from "../api/owner.ts";
import { Line } from "../jobs/line.ts";
import { adopt } from "../source/kinds.ts";
import { abortable, withController } from "../util/abort.ts";
import { sum } from "../util/bytes.ts";
import { Progress } from "../util/progress.ts";
import { toWtns } from "../witness/wtns.ts";
import { verificationKeyJson } from "./json.ts";
import { Opening, type Parts } from "./open.ts";
import { captureSettings, checkProveOptions, type ProverSettings } from "./options.ts";
import { infoOf, proveOn } from "./proofs.ts";
import { copyForShards } from "./proving-key.ts";
import type { KeySource, ProveOptions, Prover, ProverOptions } from "./types.ts";
import { computedWitness, givenWitness, type Statement } from "./witness.ts";

/** Loads a Groth16 key, as snarkjs made it or packed, for any number of proofs. */
export async function createProver(key: KeySource, options?: ProverOptions): Promise<Prover> {
  const source = adopt(key);
  adopt(options?.circuit);
  const settings = captureSettings(options, "createProver");
  return withController([settings.signal], async (controller) => {
    const { signal } = controller;
    const progress = new Progress(settings.onProgress, controller);
    progress.start();
    const opening = new Opening(
      source,
      { ...settings, signal },
      { onArrival: progress.following(progress.report) },
    );
    try {
      const parts = await opening.ready;
      const { runner, resident } = parts.key;
      if (resident) await runner.run({ signal }, (job) => copyForShards(job, resident));
      await abortable(opening.cached, signal);
      progress.finish();
      return createHandle(opening, parts, settings);
    } catch (error) {
      await opening.dispose();
      throw error;
    }
  });
}

function createHandle(opening: Opening, parts: Parts, settings: ProverSettings): Prover {
  const { key, circuit } = parts;
  const { pool } = key.runner;
  const begin = (name: string, given: unknown): ProveOptions => {
    opening.signal.throwIfAborted();
    pool.crew.signal.throwIfAborted();
    return checkProveOptions(given, name, settings.given);
  };
  const using = <T>(
    statement: Statement,
    { signal }: ProveOptions,
    work: (controller: AbortController) => Promise<T>,
  ): Promise<T> => withController([signal, opening.signal], work).finally(statement.end);
  /** The circuit keeps one witness ahead of the proofs, however many calls wait. */
  const witnesses = new Line();

  const prover: Prover = {
    info: Object.freeze(infoOf(parts)),
    verificationKey: verificationKeyJson(key.verifyingKey, key.header.curve),
    async prove(witness, given) {
      adopt(witness);
      const call = begin("prove", given);
      const statement = givenWitness(witness, call);
      return using(statement, call, ({ signal }) => proveOn(parts, statement, { ...call, signal }));
    },
    async fullProve(input, given) {
      const call = begin("fullProve", given);
      const statement = computedWitness(input, call);
      const { turn, leave } = witnesses.join();
      return using(statement, call, async ({ signal }) => {
        await abortable(turn, signal);
        return proveOn(parts, statement, { ...call, signal }, leave);
      }).finally(leave);
    },
    async witness(input, given) {
      const call = begin("witness", given);
      const statement = computedWitness(input, call);
      return using(statement, call, async (controller) => {
        const progress = new Progress(call.onProgress, controller);
        progress.start();
        const { bytes } = await statement.witness(key.header, circuit, controller.signal);
        progress.finish();
        return toWtns(bytes, pool.order);
      });
    },
    memoryUsed: async () => sum(await pool.all("memoryUsed", () => [])) + (circuit?.memoryUsed() ?? 0),
    dispose: () => opening.dispose(),
    [asyncDispose]: () => opening.dispose(),
  };
  return Object.freeze(expose(prover, key.runner));
}
