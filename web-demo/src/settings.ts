import type { Accumulator, Backend, Mode } from "msm-wasm";
import {
  accumulatorsFor,
  BACKENDS,
  CURVE_GROUPS,
  CURVES,
  keysOf,
  MODES,
  type Peer,
  peersFor,
  SCALARS,
  type Subject,
} from "./catalog.ts";

/** Each key is also a parameter of the URL. */
export interface Settings extends Subject {
  /** Base-2 logarithms of the numbers of points, ascending. */
  sizes: number[];
  scalars: keyof typeof SCALARS;
  threads: number | "auto";
  backend: Backend | "auto";
  mode: Mode | "auto";
  accumulator: Accumulator | "auto";
  /** MiB for a precomputed table; 0 for none. */
  table: number;
  scaling: "on" | "off";
  peers: Peer[];
  /** Seconds that one call of a peer may be expected to take; 0 for any. */
  peerLimit: number;
  reloads: number;
}

export const DEFAULTS: Settings = {
  curve: "bls12-377",
  group: "g1",
  sizes: [8, 10, 12, 14, 16],
  scalars: "uniform",
  threads: "auto",
  backend: "auto",
  mode: "auto",
  accumulator: "auto",
  table: 0,
  scaling: "on",
  peers: ["arkworks"],
  peerLimit: 15,
  reloads: 20,
};

export const RUN_KINDS = ["quick", "compare", "reload", "proof", "blob"] as const;
export type RunKind = (typeof RUN_KINDS)[number];

const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

export type Choice = string | number;

/** The values that each setting may take, given the curve and group. */
export function choicesFor(subject: Subject): Record<keyof Settings, Choice[]> {
  return {
    curve: [...CURVES],
    group: [...CURVE_GROUPS[subject.curve]],
    sizes: range(8, 20),
    scalars: keysOf(SCALARS),
    threads: ["auto", ...range(1, 16)],
    backend: ["auto", ...BACKENDS],
    mode: ["auto", ...keysOf(MODES)],
    accumulator: ["auto", ...accumulatorsFor(subject)],
    table: [0, 16, 32, 64, 128, 256, 512, 1024],
    scaling: ["on", "off"],
    peers: peersFor(subject),
    peerLimit: [1, 5, 15, 60, 0],
    reloads: [3, 10, 20, 50],
  };
}

const quoted = (text: string): string => `“${text.length > 60 ? `${text.slice(0, 60)}…` : text}”`;

export function describeRefusal(key: string, text: string, choices: readonly Choice[]): string {
  return `The link's ${key} ${quoted(text)} was ignored. It can be: ${choices.join(", ")}.`;
}

/** What mail and social sites add to every link. */
const TRACKING = /^(utm_\w+|\w+clid)$/;

function unknownKeys(query: URLSearchParams): string[] {
  const known = ["run", ...keysOf(DEFAULTS)];
  const unknown = [...new Set(query.keys())].filter((key) => !known.includes(key) && !TRACKING.test(key));
  if (unknown.length === 0) return [];
  return [
    `The page knows no option ${unknown.slice(0, 5).map(quoted).join(" or ")}. It knows: ${known.join(", ")}.`,
  ];
}

/** Reads settings from a query. One that is not among its choices keeps its default, and is named in `problems`. */
export function parseSettings(query: URLSearchParams): { settings: Settings; problems: string[] } {
  const settings = { ...DEFAULTS };
  const problems: string[] = [];
  // The curve and the group come first, so each narrows the choices that follow.
  for (const key of keysOf(DEFAULTS)) {
    if (!query.has(key)) continue;
    const text = query.getAll(key).join(",");
    const choices = choicesFor(settings)[key];
    const words = new Set(text.toLowerCase().match(/[^,\s]+/g));
    const chosen = choices.filter((choice) => words.has(String(choice)));
    const isList = Array.isArray(DEFAULTS[key]);
    const isEnough = isList ? chosen.length > 0 || key === "peers" : chosen.length === 1;
    if (isEnough && chosen.length === words.size)
      Object.assign(settings, { [key]: isList ? chosen : chosen[0] });
    else problems.push(describeRefusal(key, text, choices));
  }
  return { settings, problems: [...problems, ...unknownKeys(query)] };
}

export const changedKeys = (settings: Settings): (keyof Settings)[] =>
  keysOf(DEFAULTS).filter((key) => String(settings[key]) !== String(DEFAULTS[key]));

/** The settings that differ from the defaults, as `?curve=bn254&sizes=8,10`. Empty if none does. */
export function toQuery(settings: Settings): string {
  const changed = changedKeys(settings);
  return changed.length > 0 ? `?${changed.map((key) => `${key}=${settings[key]}`).join("&")}` : "";
}

/** The number of points for tests at one size: the customary 2^16 if it was chosen, or else the largest. */
export function focusSize({ sizes }: Settings): number {
  return 2 ** (sizes.includes(16) ? 16 : Math.max(...sizes));
}
