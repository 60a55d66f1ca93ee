import type { Engine } from "msm-wasm";
import { lastRun } from "msm-wasm/testing";
import type { Trial } from "./race.ts";

export interface Profile {
  /** As the caller saw it. */
  ms: number;
  phases: { name: string; taskMs: number[] }[];
  /** What no task accounts for, on one thread: copies, messages, planning and the work between phases. */
  serialMs: number;
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** The fastest of some runs of `trial`, which must use `engine`, task by task. */
export async function profiled(engine: Engine, trial: Trial, rounds: number): Promise<Profile> {
  const profiles: Profile[] = [];
  for (let round = 0; round < rounds; round++) {
    const ms = await trial();
    const [run] = await lastRun(engine);
    const phases = run.phases.map(({ name, tasks }) => ({ name, taskMs: tasks.map((task) => task.ms) }));
    profiles.push({ ms, phases, serialMs: ms - sum(phases.flatMap(({ taskMs }) => taskMs)) });
  }
  return profiles.reduce((best, profile) => (profile.ms < best.ms ? profile : best));
}

/** Milliseconds in tasks, by the name of their phase. */
export function phaseTotals({ phases }: Profile): [name: string, ms: number][] {
  const totals = new Map<string, number>();
  for (const { name, taskMs } of phases) totals.set(name, (totals.get(name) ?? 0) + sum(taskMs));
  return [...totals];
}
