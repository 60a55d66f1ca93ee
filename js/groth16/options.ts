import {
  checkEngineOptions,
  checkOptions,
  ENGINE_RULES,
  INTEGRITY,
  ofType,
  type Rule,
  type Usage,
} from "../api/options.ts";
import { badOption } from "../errors.ts";
import { locate } from "../source/file.ts";
import { isModule } from "../start/assets.ts";
import { checkHost } from "../start/features.ts";
import type { EngineOptions } from "../types.ts";
import { asBytes } from "../util/bytes.ts";
import { parseVerificationKey } from "./json.ts";
import type { PackOptions, ProveOptions, ProverOptions, VerifierOptions } from "./types.ts";
import type { KeyRecords } from "./verifying-key.ts";

const anything: Rule = { wanted: "anything", accepts: () => true };

/** This entry's calls share one vocabulary too. */
const USAGE: Usage = {
  refused: ["format", "output", "offset", "countPrefix", "maxBytes"],
  rules: {
    ...ENGINE_RULES,
    circuit: anything,
    circuitIntegrity: INTEGRITY,
    optimizeCircuit: ofType("boolean"),
    verificationKey: anything,
    allowForgeableKey: ofType("boolean"),
    compress: ofType("boolean"),
    check: ofType("boolean"),
    onPhase: ofType("function"),
    onLog: ofType("function"),
  },
};

const OF_CALLS: readonly string[] = [
  "scalarFormat",
  "reduce",
  "check",
  "onPhase",
  "onLog",
  "signal",
  "onProgress",
  "tuning",
  "stallMs",
  "retries",
] satisfies (keyof ProveOptions)[];

/** A prover's options as they were at its call. */
export interface ProverSettings extends ProverOptions, Pick<PackOptions, "compress"> {
  expectedKey: KeyRecords | undefined;
  /** As they were given, for a later call to repeat. */
  given: ProverOptions;
}

export function checkEntryOptions(given: unknown, name: string): ProverOptions & VerifierOptions {
  checkHost();
  const options = checkOptions<ProverOptions>(given, name, USAGE);
  return { ...options, ...checkEngineOptions(engineOptionsIn(options)) };
}

/** `copy` gives bytes that the caller cannot change. */
export function captureSettings(
  options: unknown,
  name: string,
  copy = (bytes: Uint8Array): Uint8Array => bytes.slice(),
): ProverSettings {
  const given = checkEntryOptions(options, name);
  const { circuit, circuitIntegrity, verificationKey } = given;
  if (circuitIntegrity && (circuit === undefined || isModule(circuit))) {
    throw badOption(
      "circuitIntegrity is the hash of the file that circuit names. A packed key's integrity covers its own.",
    );
  }
  const bytes = asBytes(circuit);
  const captured = bytes
    ? copy(bytes)
    : circuit === undefined || isModule(circuit)
      ? circuit
      : locate(circuit, "circuit");
  const expectedKey = verificationKey === undefined ? undefined : parseVerificationKey(verificationKey);
  return { ...given, circuit: captured as object | undefined, expectedKey, given };
}

export function engineOptionsIn(options: object): EngineOptions {
  return Object.fromEntries(Object.entries(options).filter(([name]) => Object.hasOwn(ENGINE_RULES, name)));
}

/** A call's options over the prover's. It may repeat the prover's others, so that one object serves both. */
export function checkProveOptions(given: unknown, name: string, created: ProverOptions): ProveOptions {
  const options = checkEntryOptions(given, name);
  for (const [option, value] of Object.entries(options)) {
    const first = created[option as keyof ProverOptions];
    const isRepeated = value === first || (option === "integrity" && String(value) === String(first));
    if (OF_CALLS.includes(option) || isRepeated) continue;
    throw badOption(`${name} cannot honour the option ${option}. Give it to createProver.`);
  }
  return { ...created, signal: undefined, onProgress: undefined, ...options };
}
