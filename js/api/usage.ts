/** What each call does with each option. */
import type { LoadOptions, MsmOptions, PrecomputeOptions, TableOptions } from "../types.ts";

/** Calls share one vocabulary, so that one object can serve several. */
export type AnyOptions = Partial<LoadOptions & MsmOptions & Pick<TableOptions, "cache"> & PrecomputeOptions>;
type OptionName = keyof AnyOptions;

/** What one call does with each option. It takes `UNIVERSAL` too, and refuses any other. */
export interface Usage {
  name: string;
  honoured: readonly OptionName[];
  /** Ignoring these changes neither the result nor a check. */
  harmless: readonly OptionName[];
  /** Harmless where they agree with the points, as the call then checks. Otherwise refused. */
  agreeing?: readonly OptionName[];
  /** Options that this call alone has. */
  rules?: Record<string, Rule>;
}

export interface Rule {
  wanted: string;
  accepts(value: unknown): boolean;
}

export const UNIVERSAL = ["signal", "onProgress", "tuning"] as const;
/** How points come in. */
export const OF_POINTS = ["format", "validate", "countPrefix", "integrity"] as const;
export const OF_SCALARS = ["scalarFormat", "reduce"] as const;
/** How a table is made and kept. */
export const OF_TABLES = ["maxBytes", "shards", "cache"] as const;
/** Where bases are made, these become the defaults of their calls. */
const OF_SUMS = [...OF_SCALARS, "output", "offset"] as const;

/** The calls of an engine. docs/api.md shows this table, and a test holds the two together. */
export const CALLS = {
  msm: { honoured: [...OF_POINTS, ...OF_SUMS], harmless: OF_TABLES },
  loadBases: { honoured: [...OF_POINTS, ...OF_SUMS], harmless: OF_TABLES },
  loadTable: {
    honoured: [...OF_SUMS, "integrity", "cache", "maxBytes"],
    agreeing: ["format", "validate"],
    harmless: ["countPrefix", "shards"],
  },
  convert: { honoured: [...OF_POINTS, "output"], harmless: [...OF_SCALARS, ...OF_TABLES] },
  toEdwards: { honoured: OF_POINTS, agreeing: ["output"], harmless: [...OF_SCALARS, ...OF_TABLES] },
  fromEdwards: {
    honoured: ["validate", "countPrefix", "integrity", "output"],
    agreeing: ["format"],
    harmless: [...OF_SCALARS, ...OF_TABLES],
  },
  add: { honoured: [...OF_POINTS, "output"], harmless: [...OF_SCALARS, ...OF_TABLES] },
  scale: { honoured: [...OF_POINTS, ...OF_SCALARS, "output"], harmless: OF_TABLES },
  "bases.msm": { honoured: OF_SUMS, agreeing: OF_POINTS, harmless: OF_TABLES },
  msmAll: { honoured: [...OF_SCALARS, "output"], agreeing: OF_POINTS, harmless: OF_TABLES },
  plan: { honoured: [], agreeing: OF_POINTS, harmless: [...OF_SUMS, ...OF_TABLES] },
  precompute: { honoured: [...OF_SUMS, "maxBytes", "shards"], agreeing: OF_POINTS, harmless: ["cache"] },
  exportTable: {
    honoured: ["output", "maxBytes"],
    agreeing: OF_POINTS,
    harmless: [...OF_SCALARS, "shards", "cache"],
  },
} satisfies Record<string, Omit<Usage, "name">>;

export type CallName = keyof typeof CALLS;
