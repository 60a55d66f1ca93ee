// snarkjs's `groth16`, argument for argument, so that changing one import is enough.

import { badOption } from "../errors.ts";
import { classOf } from "../util/bytes.ts";
import { solidityCallData } from "./calldata.ts";
import { parseVerificationKey } from "./json.ts";
import { checkProverOptions, engineOptionsIn } from "./options.ts";
import { proveOnce } from "./prover.ts";
import type {
  CircuitInput,
  CircuitSource,
  KeySource,
  ProofResult,
  ProverOptions,
  WitnessSource,
} from "./types.ts";
import { faultOfProof } from "./verify.ts";

/** snarkjs's own ways to name a file. */
export type SnarkjsFile = { type: "mem"; data?: Uint8Array } | { type: "file"; fileName: string };

export interface Groth16Options extends ProverOptions {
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
    const { proof, publicSignals } = await proveOnce(
      sourceOf(zkey),
      { witness: sourceOf(witness) },
      optionsOf(logger, options),
    );
    return { proof, publicSignals };
  },

  async fullProve(
    input: CircuitInput,
    circuit: CircuitSource | SnarkjsFile,
    zkey: KeySource | SnarkjsFile,
    logger?: unknown,
    witnessOptions?: unknown,
    options?: Groth16Options,
  ): Promise<ProofResult> {
    const given = optionsOf(logger, witnessOptions, options);
    const { proof, publicSignals } = await proveOnce(
      sourceOf(zkey),
      { input },
      { ...given, reduce: given.reduce ?? true, circuit: sourceOf(circuit) },
    );
    return { proof, publicSignals };
  },

  /** False for whatever is wrong with the proof or the signals. A malformed key is `BAD_FILE`. */
  async verify(
    verificationKey: unknown,
    publicSignals: unknown,
    proof: unknown,
    logger?: unknown,
    options?: Groth16Options,
  ): Promise<boolean> {
    const engineOptions = engineOptionsIn(checkProverOptions(optionsOf(logger, options)));
    const key = parseVerificationKey(verificationKey);
    return (await faultOfProof(key, publicSignals, proof, engineOptions)) === undefined;
  },

  async exportSolidityCallData(proof: unknown, publicSignals: unknown): Promise<string> {
    return solidityCallData(proof, publicSignals);
  },
};

function sourceOf(given: unknown): unknown {
  const file = given as SnarkjsFile | undefined;
  if (file?.type === "mem") return file.data;
  return file?.type === "file" ? file.fileName : given;
}

/** The logger goes unused, but options in its place must not be lost with it: one may ask for a check. */
function optionsOf(logger: unknown, ...given: unknown[]): ProverOptions {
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
