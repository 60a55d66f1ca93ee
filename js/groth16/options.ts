import { checkEngineOptions, checkOptions, ENGINE_RULES, ofType, type Usage } from "../api/options.ts";
import { badOption } from "../errors.ts";
import type { EngineOptions } from "../types.ts";
import type { ProveOptions, ProverOptions } from "./types.ts";

const USAGE: Usage = {
  refused: ["format", "output", "offset", "countPrefix", "maxBytes"],
  rules: {
    ...ENGINE_RULES,
    circuit: { wanted: "a source", accepts: () => true },
    check: ofType("boolean"),
    onPhase: ofType("function"),
    onLog: ofType("function"),
  },
};

const OF_CALLS: readonly string[] = [
  ...["scalarFormat", "reduce"],
  ...(["check", "onPhase", "onLog", "signal", "onProgress", "tuning"] satisfies (keyof ProveOptions)[]),
];

export function checkProverOptions(given: unknown): ProverOptions {
  const options = checkOptions<ProverOptions>(given, "createProver", USAGE);
  checkEngineOptions(engineOptionsIn(options));
  return options;
}

export function engineOptionsIn(options: ProverOptions): EngineOptions {
  return Object.fromEntries(Object.entries(options).filter(([name]) => Object.hasOwn(ENGINE_RULES, name)));
}

/** A call's options over the prover's. It may repeat the prover's others, so that one object serves both. */
export function checkProveOptions(given: unknown, name: string, created: ProverOptions): ProveOptions {
  const options = checkOptions<ProverOptions>(given, name, USAGE);
  for (const [option, value] of Object.entries(options)) {
    if (OF_CALLS.includes(option) || value === created[option as keyof ProverOptions]) continue;
    throw badOption(`${name} cannot honour the option ${option}. Give it to createProver.`);
  }
  return { ...created, signal: undefined, onProgress: undefined, ...options };
}
