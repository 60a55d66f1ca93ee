import type { Contender } from "../contenders/contender.ts";
import { explain } from "../failures.ts";
import { counted } from "../format.ts";
import type { Skip, Timing, Trial, WrongResult } from "../report/report.ts";

/** Warm calls are repeated for about this long. A call of over twice this gets only the least number. */
const WARM_BUDGET_MS = 250;

/** A browser optimizes code only once it has run for a while, so a comparison first makes calls that do not count. */
const WARM_UP = { calls: 2, ms: 300 };

export interface Repeats {
  least: number;
  most: number;
  /** Whether calls that do not count come between the cold one and these. */
  warmsUp?: boolean;
}

/** Tells what a trial is doing, and roughly what share of it is done. */
export type OnStage = (stage: string, share: number) => void;

const toHex = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** The median, and half the interquartile range as a share of it. */
export function summarise(samples: number[]): { ms: number; spread?: number } {
  const sorted = [...samples].sort((a, b) => a - b);
  const last = sorted.length - 1;
  const ms = (sorted[Math.floor(last / 2)] + sorted[Math.ceil(last / 2)]) / 2;
  if (last === 0 || ms === 0) return { ms };
  const quarter = Math.floor(last / 4);
  return { ms, spread: (sorted[last - quarter] - sorted[quarter]) / 2 / ms };
}

export function skipFor(error: unknown): Skip {
  const { text, details } = explain(error);
  return { reason: text, details };
}

/** Times one trial. Every call's sum is checked, and one wrong sum forfeits all the times. */
export async function measure(
  contender: Contender,
  trial: Trial,
  repeats: Repeats,
  onStage: OnStage,
): Promise<Timing | WrongResult> {
  onStage("making inputs", 0);
  const instance = await contender.instance(trial);
  const expected = toHex(instance.expected);
  onStage("loading points", 0.1);
  const loaded = await contender.load(trial, instance.points);
  try {
    const times: number[] = [];
    let warmCalls = repeats.least;
    const owed = repeats.warmsUp ? { ...WARM_UP } : { calls: 0, ms: 0 };
    while (times.length <= warmCalls) {
      const stage = times.length > 0 ? counted(warmCalls, "warm call") : "cold call";
      onStage(stage, times.length > 0 ? 0.4 + (0.6 * times.length) / (warmCalls + 1) : 0.3);
      const { value, ms } = await loaded.msm(instance.scalars);
      const received = toHex(value);
      if (received !== expected) return { verified: false, ms: null, expected, received };
      if (times.length > 0 && (owed.calls-- > 0 || owed.ms > 0)) {
        // A coarse clock may give a short call no time at all.
        owed.ms -= Math.max(ms, 1);
        continue;
      }
      times.push(ms);
      warmCalls = Math.max(repeats.least, Math.min(repeats.most, Math.round(WARM_BUDGET_MS / times[0])));
    }
    const [coldMs, ...warmMs] = times;
    const { loadMs, tableMs } = loaded;
    const summary = summarise(warmMs.length > 0 ? warmMs : times);
    return { verified: true, ...summary, coldMs, warmMs, loadMs, tableMs, ...(await loaded.diagnose?.()) };
  } finally {
    await loaded.dispose?.();
  }
}
