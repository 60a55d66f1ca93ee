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

/** The options that a reader would expect to shape a run of this kind, and that do not. */
const UNUSED: Partial<Record<RunKind, { keys: (keyof Settings)[]; why: string }>> = {
  compare: { keys: ["backend", "accumulator"], why: "The comparison tries every backend and accumulator" },
  proof: {
    keys: ["curve", "group", "sizes", "scalars", "accumulator", "table"],
    why: "A proof takes its curve and points from its key",
  },
};

export function runConflicts(kind: RunKind, settings: Settings): string[] {
  const unused = changedKeys(settings).filter((key) => UNUSED[kind]?.keys.includes(key));
  const sentence = `${UNUSED[kind]?.why}, so it does not use these options: ${unused.join(", ")}.`;
  const applied = kind === "compare" ? { ...settings, backend: DEFAULTS.backend } : settings;
  return [...engineConflicts(applied), ...(unused.length > 0 ? [sentence] : [])];
}
