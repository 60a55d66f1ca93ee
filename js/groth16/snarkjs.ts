// snarkjs's `groth16`, argument for argument, so that changing one import is enough.

import { badOption } from "../errors.ts";
import { adoptSnarkjsFile } from "../source/snarkjs.ts";
import type { SnarkjsFile } from "../types.ts";
import { classOf } from "../util/bytes.ts";
import { solidityCallData } from "./calldata.ts";
import { proveInTurn, provers, sharedCopy } from "./kept-prover.ts";
import { explainInTurn, verifiers } from "./kept-verifier.ts";
import { captureSettings, checkEntryOptions } from "./options.ts";
import type {
  CircuitInput,
  CircuitSource,
  KeySource,
  ProofResult,
  ProverOptions,
  VerifierOptions,
  WitnessSource,
} from "./types.ts";
import { computedWitness, givenWitness } from "./witness.ts";

export interface Groth16Options extends ProverOptions, VerifierOptions {
  /** As in snarkjs, starts no workers: the same as `mode: "inline"`. */
  singleThread?: boolean | undefined;
}

const LOGGER_METHODS = ["debug", "info", "warn", "error", "log"];
/** The options of snarkjs's witness runner and its MSM. None of them changes a proof. */
const SNARKJS_OPTIONS = /^(?:memorySize|sanityCheck|log[A-Z]\w+|msm[A-Z]\w+)$/;

export const groth16 = {
  async prove(
    zkey: KeySource | SnarkjsFile,
    witness: WitnessSource | SnarkjsFile,
    logger?: unknown,
    options?: Groth16Options,
  ): Promise<ProofResult> {
    const [key, source] = [adoptSnarkjsFile(zkey), adoptSnarkjsFile(witness, { isCopied: true })];
    const settings = captureSettings(optionsOf(logger, options), "prove", sharedCopy);
    const statement = givenWitness(source, settings);
    return proveInTurn(key, statement, settings).finally(statement.end);
  },

  async fullProve(
    input: CircuitInput,
    circuit: CircuitSource | SnarkjsFile | undefined,
    zkey: KeySource | SnarkjsFile,
    logger?: unknown,
    witnessOptions?: unknown,
    options?: Groth16Options,
  ): Promise<ProofResult> {
    const [key, source] = [
      adoptSnarkjsFile(zkey),
      adoptSnarkjsFile(circuit ?? undefined, { isCopied: true }),
    ];
    const given = { reduce: true, ...optionsOf(logger, witnessOptions, options), circuit: source };
    const settings = captureSettings(given, "fullProve", sharedCopy);
    const statement = computedWitness(input, settings);
    return proveInTurn(key, statement, settings).finally(statement.end);
  },

  /** False for whatever is wrong with the proof or the signals, which the logger is told. A malformed key is `BAD_FILE`. */
  async verify(
    verificationKey: unknown,
    publicSignals: unknown,
    proof: unknown,
    logger?: unknown,
    options?: Groth16Options,
  ): Promise<boolean> {
    const checked = checkEntryOptions(optionsOf(logger, options), "verify");
    const reason = await explainInTurn(verificationKey, { publicSignals, proof }, checked);
    const { error, info } = Object(logger);
    const tell = reason ? error : info;
    if (typeof tell === "function") tell.call(logger, reason ?? "OK!");
    return reason === undefined;
  },

  async exportSolidityCallData(proof: unknown, publicSignals: unknown): Promise<string> {
    return solidityCallData(proof, publicSignals);
  },

  /** Frees the prover and the verifier that are kept for the next call, once the calls already made have ended. */
  async release(): Promise<void> {
    await Promise.all([provers.release(), verifiers.release()]);
  },
};

/** Options in the logger's place must not be lost with it: one may ask for a check. */
export function optionsOf(logger: unknown, ...given: unknown[]): Groth16Options {
  const isLogger = LOGGER_METHODS.some((name) => typeof Object(logger)[name] === "function");
  const objects = [isLogger ? undefined : logger, ...given].filter((each) => classOf(each) === "Object");
  const entries = objects.flatMap((each) => Object.entries(each as object));
  const { singleThread, ...options }: Groth16Options = Object.fromEntries(
    entries.filter(([name, value]) => value !== undefined && !SNARKJS_OPTIONS.test(name)),
  );
  if (!singleThread) return options;
  if (["auto", "inline"].includes(options.mode ?? "auto")) return { ...options, mode: "inline" };
  throw badOption(`singleThread starts no workers, so it cannot go with mode "${options.mode}".`);
}
