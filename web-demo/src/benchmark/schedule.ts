/** What each kind of run measures, and in which order. */

import type { Accumulator, Backend, EngineInfo, Features } from "msm-wasm";
import { ACCUMULATORS, accumulatorsFor, BACKENDS, backendName, type Peer } from "../catalog.ts";
import type { Contender, Instance } from "../contenders/contender.ts";
import { engineContender, startEngine } from "../contenders/engine.ts";
import { peerContender } from "../contenders/peer.ts";
import type { Context } from "../downloads/engine-files.ts";
import { counted, powerOfTwo } from "../format.ts";
import type { List, Setup, Trial } from "../report/report.ts";
import { focusSize, type Settings } from "../settings.ts";
import type { Repeats } from "./measure.ts";

/** Trials that share one contender. Only one contender lives at a time, so that none disturbs another. */
export interface Series {
  list: List;
  title: string;
  /** What was asked for. It labels only the rows of a contender that could not start. */
  setup: Setup;
  start(context: Context): Promise<Contender>;
  trials: Trial[];
  repeats: Repeats;
  /** A trial is skipped if the one before suggests that a call would take longer. */
  limitSeconds?: number;
}

type OwnList = Exclude<List, "peers">;

/** A comparison judges by the spreads, which need more calls. Calls on fewer threads are the slowest of ours. */
const LEAST_WARM_CALLS: Record<"quick" | "compare", Record<OwnList, number>> = {
  quick: { results: 3, scaling: 1, recheck: 2 },
  compare: { results: 5, scaling: 3, recheck: 3 },
};

export function trialName({ n, accumulator = "auto" }: Trial): string {
  return `${powerOfTwo(n)} points${accumulator === "auto" ? "" : `, ${ACCUMULATORS[accumulator]}`}`;
}

/** 1, 2, 4 and so on, below `threads`. */
const fewerThreads = (threads: number): number[] =>
  Array.from({ length: Math.ceil(Math.log2(threads)) }, (_, i) => 2 ** i);

export function scheduleRun(
  kind: "quick" | "compare",
  settings: Settings,
  info: EngineInfo,
  device: Features,
): Series[] {
  const { curve, group } = settings;
  const instances = new Map<number, Instance>();
  const sizes = settings.sizes.map((size) => 2 ** size);
  const atFocus = (accumulator: Accumulator | "auto") => ({
    curve,
    group,
    n: focusSize(settings),
    accumulator,
  });

  function ours(list: OwnList, title: string, trials: Trial[], changes: Partial<Settings> = {}): Series {
    const changed = { ...settings, ...changes };
    const backend = changed.backend === "auto" ? undefined : changed.backend;
    const threads = changed.threads === "auto" ? undefined : changed.threads;
    return {
      list,
      title,
      trials,
      setup: { implementation: "msm-wasm", backend, threads },
      start: async (context) => engineContender(await startEngine(changed, context), changed, instances),
      repeats: { least: LEAST_WARM_CALLS[kind][list], most: 15, warmsUp: kind === "compare" },
    };
  }

  const theirs = (peer: Peer): Series => ({
    list: "peers",
    title: `Racing ${peer}`,
    trials: sizes.map((n) => ({ curve, group, n })),
    setup: { implementation: peer },
    start: ({ downloads }) => peerContender(peer, instances, downloads),
    // A slow call is made once. By then the smaller sizes have warmed the peer's code.
    repeats: { least: 0, most: 15 },
    limitSeconds: settings.peerLimit || undefined,
  });

  const recheck = (trial: Trial, changes?: Partial<Settings>) =>
    ours("recheck", "Checking for drift", [trial], changes);

  const threadCounts = settings.scaling === "on" ? fewerThreads(info.threads) : [];
  if (kind === "compare") {
    // One thread runs on a phone's big core, so the gap to all threads shows what the little ones add.
    const alone = (backend: Backend) =>
      ours("scaling", `${backendName(backend)} on one thread`, [atFocus("auto")], { backend, threads: 1 });
    // Few browsers have wide arithmetic yet, so its absence is not worth a warning.
    const backends = BACKENDS.filter((backend) => backend !== "wide" || device.wide);
    const forced = accumulatorsFor(settings).map(atFocus);
    return [
      ours("results", "Timing auto", [atFocus("auto")], { backend: "auto" }),
      ...backends.map((backend) => ours("results", `Backend: ${backendName(backend)}`, forced, { backend })),
      ...(threadCounts.length > 0 ? backends.map(alone) : []),
      recheck(atFocus("auto"), { backend: "auto" }),
    ];
  }
  const focus = atFocus(settings.accumulator);
  const everySize = sizes.map((n) => ({ ...focus, n }));
  return [
    ours("results", "Timing msm-wasm", everySize),
    ...threadCounts.map((threads) =>
      ours("scaling", `On ${counted(threads, "thread")}`, [focus], { threads }),
    ),
    ...settings.peers.map(theirs),
    recheck(focus),
  ];
}
