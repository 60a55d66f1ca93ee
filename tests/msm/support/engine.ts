import { MsmError } from "msm-wasm";
import { lastRun } from "msm-wasm/testing";
import { afterAll, beforeAll, expect } from "vitest";
import { CURVE_ENTRIES } from "../../../tooling/curve-entries.ts";
import { isBuilt } from "../../support/builds.ts";
import { encodePoint, encodePoints } from "../oracle/encode.ts";
import { groups } from "../oracle/groups.ts";
import { randomScalars } from "./random.ts";

/** The groups that this run has a module for. */
export const builtGroups = groups.filter(({ curve }) => isBuilt({ curve }));

/** Bases are named by their discrete logarithms, so 0n is infinity and a sum is one multiplication. */
export function distinctLogs(group, n) {
  const [first, step] = randomScalars(group, 2, "bases");
  return group.progression(first, step, n);
}

export const pointsOf = (group, logs, format = "arkworks") =>
  encodePoints(group, format, logs.map(group.pointOf));

export function oracleSum(group, logs, scalars, format = "arkworks") {
  const log = scalars.reduce((sum, scalar, i) => sum + scalar * logs[i], 0n);
  return encodePoint(group, format, group.pointOf(log));
}

/** The `MsmError` with which a call must reject. */
export async function refusal(call) {
  const outcome = await call.then(
    () => "The call succeeded.",
    (error) => error,
  );
  expect(outcome).toBeInstanceOf(MsmError);
  return { code: outcome.code, index: outcome.index, message: outcome.message };
}

/** Runs an engine for the enclosing `describe`. `api` is its side of `group`. */
export function useEngine({ group, backend, mode, threads = 2 }) {
  const subject = {
    engine: undefined,
    api: undefined,

    /** Oracle points need no subgroup check, which has its own tests. */
    load: (logs, tuning) =>
      subject.api.loadBases(pointsOf(group, logs), { format: "arkworks", validate: "curve", tuning }),

    /** What the last call ran, in every shard that had work. */
    plans: async () => (await lastRun(subject.engine)).flatMap((run) => run.plans),

    async expectRan(path) {
      const plans = await subject.plans();
      expect(plans).not.toHaveLength(0);
      for (const plan of plans) expect(plan).toMatchObject(path);
    },

    /** Checks one MSM over `bases`, whose logarithms are `logs`, and that it took the forced path. */
    async expectSum(bases, logs, scalars, { tuning, offset, label }) {
      const sum = await bases.msm(scalars, { tuning, offset });
      expect(sum, label).toEqual(oracleSum(group, logs.slice(offset), scalars));
      if (tuning && scalars.length > 0) await subject.expectRan(tuning);
    },

    async expectStillWorks() {
      const logs = distinctLogs(group, 5);
      await using bases = await subject.load(logs);
      await subject.expectSum(bases, logs, randomScalars(group, 5), {});
    },
  };

  beforeAll(async () => {
    expect(isBuilt({ curve: group.curve, backend, mode }), "this run builds the module").toBe(true);
    const { createEngine } = await CURVE_ENTRIES[group.curve]();
    subject.engine = await createEngine({ backend, mode, threads, timeoutMs: 120_000 });
    subject.api = subject.engine[group.group];
    expect(subject.engine.info).toMatchObject({
      threads,
      ...(backend && { backend }),
      ...(mode && { mode }),
    });
  });
  afterAll(() => subject.engine?.dispose());
  return subject;
}
