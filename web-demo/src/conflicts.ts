/** Options that do not apply together, each with its explanation. */

import {
  ACCUMULATORS,
  accumulatorsFor,
  CURVE_GROUPS,
  CURVE_TITLES,
  GROUPS,
  peersFor,
  subjectName,
} from "./catalog.ts";
import { counted } from "./format.ts";
import { changedKeys, DEFAULTS, type RunKind, type Settings } from "./settings.ts";

/** Replaces the choices that the curve and group lack, and says so. */
export function fitToCurve(asked: Settings): { settings: Settings; problems: string[] } {
  const settings = { ...asked };
  const problems: string[] = [];
  const { curve, group, accumulator, peers } = asked;
  if (!CURVE_GROUPS[curve].includes(group)) {
    settings.group = DEFAULTS.group;
    problems.push(
      `${CURVE_TITLES[curve]} has no ${GROUPS[group]}, so the group is now ${GROUPS[settings.group]}.`,
    );
  }
  const subject = subjectName(settings);
  if (accumulator !== "auto" && !accumulatorsFor(settings).includes(accumulator)) {
    settings.accumulator = "auto";
    problems.push(`${subject} has no ${ACCUMULATORS[accumulator]} form, so the accumulator is now Auto.`);
  }
  settings.peers = peers.filter((peer) => peersFor(settings).includes(peer));
  for (const peer of peers) {
    if (!settings.peers.includes(peer))
      problems.push(`${peer} does not run on ${subject}, so it is left out.`);
  }
  return { settings, problems };
}

/** Choices that stay in the form, although an engine cannot honour both. */
export function engineConflicts({ mode, backend, threads }: Settings): string[] {
  if (mode === "inline" && threads !== "auto" && threads > 1) {
    return [`Inline mode has one thread, so the choice of ${counted(threads, "thread")} does not apply.`];
  }
  return mode === "shared" && backend === "portable"
    ? ["The portable backend has no shared mode. Set the mode or the backend to Auto."]
    : [];
}

const ENGINE: (keyof Settings)[] = ["backend", "mode", "threads"];
const INPUTS: (keyof Settings)[] = ["curve", "group", "sizes", "scalars", "table"];

/** The options that shape each kind of run. */
const USED: Record<RunKind, { name: string; keys: (keyof Settings)[] }> = {
  quick: {
    name: "The benchmark",
    keys: [...ENGINE, ...INPUTS, "accumulator", "scaling", "peers", "peerLimit"],
  },
  compare: { name: "The comparison", keys: ["mode", "threads", ...INPUTS, "scaling"] },
  reload: { name: "The reload loop", keys: [...ENGINE, ...INPUTS, "accumulator", "reloads"] },
  proof: { name: "A proof", keys: ENGINE },
  blob: { name: "A blob's commitment", keys: ["backend"] },
};

export function runConflicts(kind: RunKind, settings: Settings): string[] {
  const { name, keys } = USED[kind];
  const unused = changedKeys(settings).filter((key) => !keys.includes(key));
  const sentence = `${name} does not use these options: ${unused.join(", ")}.`;
  const applied = { ...settings, ...Object.fromEntries(unused.map((key) => [key, DEFAULTS[key]])) };
  return [...engineConflicts(applied), ...(unused.length > 0 ? [sentence] : [])];
}
