import { badOption } from "../errors.ts";
import { BACKENDS } from "../manifest.ts";
import { isIntegrity } from "../source/integrity.ts";
import { isUrl } from "../source/kinds.ts";
import { MODE_RANKING } from "../start/start.ts";
import type {
  EngineOptions,
  LoadOptions,
  MsmOptions,
  PrecomputeOptions,
  TableOptions,
  Tuning,
} from "../types.ts";
import { classOf } from "../util/bytes.ts";

/** Calls share one vocabulary, so that one object can serve several. */
export type AnyOptions = Partial<LoadOptions & MsmOptions & Pick<TableOptions, "cache"> & PrecomputeOptions>;

export interface Rule {
  wanted: string;
  accepts(value: unknown): boolean;
}

/** A call ignores an option that could change neither its result nor a check, and honours or refuses any other. */
export interface Usage {
  refused?: readonly (keyof AnyOptions)[];
  /** Options that this call alone has. */
  rules?: Record<string, Rule>;
}

/** Of a call whose scalars, if it has any, meet all of its points. */
export const WHOLE: Usage = { refused: ["offset"] };

/** Of a call without points. */
export const OF_SCALARS_ALONE: Usage = { refused: ["offset", "output", "integrity", "countPrefix"] };

const MAX_THREADS = 128;
/** `setTimeout` takes anything longer for 1 ms. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

type Rules<T> = Record<keyof T, Rule>;

export const oneOf = (...choices: readonly string[]): Rule => ({
  wanted: `one of ${quoteAll(choices)}`,
  accepts: (value) => choices.includes(value as string),
});
export const ofType = (type: string): Rule => ({
  wanted: `a ${type}`,
  accepts: (value) => typeof value === type,
});
export const integer = (least: number, most = Number.MAX_SAFE_INTEGER): Rule => ({
  wanted: `an integer from ${least} ${most === Number.MAX_SAFE_INTEGER ? "up" : `to ${most}`}`,
  accepts: (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
});
const positive = (most = Number.MAX_SAFE_INTEGER): Rule => ({
  wanted: `a positive number, at most ${most}`,
  accepts: (value) => typeof value === "number" && value > 0 && value <= most,
});
export const INTEGRITY: Rule = {
  wanted: '"sha256-" and the base64 of the file\'s SHA-256, or an array of those',
  accepts: (value) => (Array.isArray(value) ? Array.from(value) : [value]).every(isIntegrity),
};
const signal: Rule = {
  wanted: "an AbortSignal",
  accepts: (value) => typeof (value as AbortSignal | null)?.throwIfAborted === "function",
};

export const ENGINE_RULES: Rules<EngineOptions> = {
  threads: integer(1, MAX_THREADS),
  mode: oneOf("auto", ...MODE_RANKING),
  backend: oneOf("auto", ...BACKENDS),
  maxMemory: positive(),
  maxCopyMemory: integer(0),
  locateWasm: ofType("function"),
  workerUrl: { wanted: "a URL or a string", accepts: (value) => typeof value === "string" || isUrl(value) },
  createWorker: ofType("function"),
  signal,
  timeoutMs: positive(MAX_TIMEOUT_MS),
};

const TUNING_RULES: Rules<Tuning> = {
  accumulator: oneOf("edwards", "xyzz", "affine"),
  window: integer(2, 20),
  glv: ofType("boolean"),
  method: oneOf("bgmw", "lfg"),
  threads: integer(1, MAX_THREADS),
};

const CALL_RULES: Rules<AnyOptions> = {
  // Which formats exist depends on the group, which checks these two further.
  format: ofType("string"),
  output: ofType("string"),
  scalarFormat: oneOf("le", "be", "montgomery"),
  countPrefix: ofType("boolean"),
  reduce: ofType("boolean"),
  validate: oneOf("subgroup", "curve", "none"),
  offset: integer(0),
  signal,
  onProgress: ofType("function"),
  tuning: { wanted: "an object", accepts: (value) => classOf(value) === "Object" },
  integrity: INTEGRITY,
  cache: ofType("boolean"),
  maxBytes: positive(),
  shards: integer(1, MAX_THREADS),
  stallMs: positive(MAX_TIMEOUT_MS),
  retries: integer(0),
};

export function quoteAll(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(", ");
}

export function checkEngineOptions(given: unknown): EngineOptions {
  const options = check<EngineOptions>(given, ENGINE_RULES);
  if (options.workerUrl && options.createWorker) throw badOption("Pass workerUrl or createWorker, not both.");
  if (isUrl(options.workerUrl)) options.workerUrl = options.workerUrl.href;
  return options;
}

export function checkOptions<T = AnyOptions>(given: unknown, name: string, usage: Usage = {}): T {
  const options = check<AnyOptions>(given, { ...CALL_RULES, ...usage.rules });
  const refused = usage.refused?.find((option) => option in options);
  if (refused) {
    const fix = name === "msmAll" ? "It belongs to each job" : "Leave it out";
    throw badOption(`${name} cannot honour the option ${refused}. ${fix}.`);
  }
  if (Array.isArray(options.integrity)) options.integrity = [...options.integrity];
  if (options.tuning) options.tuning = check<Tuning>(options.tuning, TUNING_RULES, "tuning.");
  return options as T;
}

/** Returns a plain copy, inherited options included. A misspelt name is refused: it could change the sum. */
function check<T>(given: unknown, rules: Record<string, Rule>, prefix = ""): T {
  if (given === undefined) return {} as T;
  if (classOf(given) !== "Object") throw badOption(`The options must be an object, not ${show(given)}.`);
  const entries = [...new Set([...Object.keys(given as object), ...Object.keys(rules)])]
    .map((name) => [name, (given as Record<string, unknown>)[name]] as const)
    .filter(([, value]) => value !== undefined);
  for (const [name, value] of entries) {
    if (!Object.hasOwn(rules, name)) {
      throw badOption(`There is no option ${prefix}${name}. There are: ${Object.keys(rules).join(", ")}.`);
    }
    const { accepts, wanted } = rules[name];
    if (!accepts(value)) throw badOption(`${prefix}${name} must be ${wanted}, not ${show(value)}.`);
  }
  return Object.fromEntries(entries) as T;
}

function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 80));
  return typeof value === "number" || typeof value === "boolean" ? String(value) : classOf(value);
}
