import { asyncDispose } from "../api/bases.ts";
import { expose } from "../api/internals.ts";
import { badOption } from "../errors.ts";
import { ignore } from "../util/abort.ts";
import { type Bytes, wipe } from "../util/bytes.ts";
import { Progress } from "../util/progress.ts";
import type { Circuit } from "../witness/circuit.ts";
import { captureInput } from "../witness/input.ts";
import { toWtns } from "../witness/wtns.ts";
import { Opening } from "./open.ts";
import { checkProveOptions, checkProverOptions } from "./options.ts";
import { Proving, stopwatch } from "./prove.ts";
import type { ProvingKey } from "./proving-key.ts";
import type { KeySource, ProofResult, ProveOptions, Prover, ProverInfo, ProverOptions } from "./types.ts";
import { WitnessInput } from "./witness.ts";

/** Loads a Groth16 key that snarkjs made, for any number of proofs. */
export async function createProver(source: KeySource, options?: ProverOptions): Promise<Prover> {
  const created = checkProverOptions(options);
  const opening = new Opening(source, created);
  const { engine, key, circuit } = await opening.ready;
  const begin = (name: string, given: unknown): ProveOptions => {
    opening.signal.throwIfAborted();
    key.runner.pool.crew.signal.throwIfAborted();
    return checkProveOptions(given, name, created);
  };
  const { nVars, nPublic, domainSize } = key.file;
  const info: ProverInfo = {
    ...engine.info,
    notes: notesOf(key),
    nVars,
    nPublic,
    domainSize,
    resident: key.resident !== undefined,
  };
  const prover: Prover = {
    info: Object.freeze(info),
    verificationKey: key.header.verificationKey,
    prove: async (witness, given) => proveGiven(key, witness, begin("prove", given)),
    async fullProve(input, given) {
      const call = begin("fullProve", given);
      return proveComputed(key, await computeWitness(circuit, input, call), call);
    },
    async witness(input, given) {
      const call = begin("witness", given);
      const progress = new Progress(call.onProgress, new AbortController());
      progress.start();
      const scalars = await computeWitness(circuit, input, call);
      try {
        progress.finish();
        return toWtns(scalars, engine.fr.order);
      } finally {
        wipe(scalars);
      }
    },
    memoryUsed: async () => (await engine.memoryUsed()) + (circuit?.memoryUsed() ?? 0),
    dispose: () => opening.dispose(),
    [asyncDispose]: () => opening.dispose(),
  };
  return Object.freeze(expose(prover, engine));
}

/** One proof, from a prover that then ends. A witness is computed while the key loads. */
export async function proveOnce(
  source: unknown,
  from: { witness: unknown } | { input: unknown },
  given: unknown,
): Promise<ProofResult & { info: { notes: string[] } }> {
  const options = checkProverOptions(given);
  const half = (first: number): ProverOptions => ({
    ...options,
    onProgress: (fraction, detail) => options.onProgress?.(first + fraction / 2, detail),
  });
  const [opening, call] = [new Opening(source, half(0), true), half(1 / 2)];
  const computing =
    "input" in from
      ? opening.circuit.then((circuit) => computeWitness(circuit, from.input, call))
      : undefined;
  try {
    const [{ key }, computed] = await Promise.all([
      opening.ready,
      // If the opening has failed, that is the cause to report.
      computing?.catch((error) => (opening.signal.aborted ? undefined : Promise.reject(error))),
    ]);
    const result = await ("witness" in from
      ? proveGiven(key, from.witness, call)
      : proveComputed(key, computed as Bytes, call));
    return { ...result, info: { notes: notesOf(key) } };
  } finally {
    await opening.dispose();
    await computing?.then(wipe, ignore);
  }
}

function notesOf({ runner, header }: ProvingKey): string[] {
  return [...runner.pool.info.notes, ...header.notes];
}

async function computeWitness(
  circuit: Circuit | undefined,
  input: unknown,
  options: ProveOptions,
): Promise<Bytes> {
  if (!circuit) throw badOption("A witness is computed by the circuit. Pass circuit to createProver.");
  const { signal, reduce, onLog } = options;
  const stop = stopwatch("witness", options);
  const scalars = await circuit.witness(captureInput(input), { signal, reduce, onLog });
  try {
    stop();
    return scalars;
  } catch (error) {
    wipe(scalars);
    throw error;
  }
}

function proveComputed(key: ProvingKey, witness: Uint8Array, options: ProveOptions): Promise<ProofResult> {
  return key.runner.run(options, (job) => new Proving(job, key, witness, options).run(), [witness]);
}

function proveGiven(key: ProvingKey, given: unknown, options: ProveOptions): Promise<ProofResult> {
  const input = new WitnessInput(given, options);
  return key.runner.run(
    options,
    async (job) => new Proving(job, key, await input.read(job, key.file), options).run(),
    input.secrets,
  );
}
