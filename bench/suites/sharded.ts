import { solving } from "../scenario/implementation.ts";
import { ours } from "../scenario/ours.ts";
import type { Package } from "../scenario/packages.ts";
import { BLS12_377_G1, labels, type Problem } from "../scenario/problems.ts";
import { type Contender, race, warmUp, withCleanUp } from "../scenario/race.ts";
import { medianRatio, medianTime } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";

type Workers = (threads: number) => Contender;

const TABLE = "Two sharded workers against one: medians";

const workersOf =
  (problem: Problem, from: Package): Workers =>
  (threads) =>
    solving(problem, ours({ mode: "sharded", threads }, undefined, from));

/** Each worker stays on one core, and two other processes spin on the second. The pinning outlasts the race. */
async function raceOnBusyCore(workers: Workers, rounds: number) {
  const { keepBusy, pinBusiest, twoCores } = await import("../scenario/cores.ts");
  const cores = twoCores();
  return withCleanUp(async (defer) => {
    const [one, two] = [await workers(1)(defer), await workers(2)(defer)];
    await pinBusiest(() => warmUp(one), cores.slice(0, 1));
    await pinBusiest(() => warmUp(two), cores);
    keepBusy(cores[1], defer);
    keepBusy(cores[1], defer);
    return race({ one: () => one, two: () => two }, rounds);
  });
}

const raceOnIdleCores = (workers: Workers, rounds: number) =>
  race({ one: workers(1), two: workers(2) }, rounds);

export const sharded: Suite = {
  summary: "Two workers without shared memory, on idle cores and with one of them busy",
  runtimes: ["node", "chromium"],
  async run(bench) {
    const problem = { ...BLS12_377_G1, size: bench.sizes()[0] };
    const builds: Package[] = bench.settings.against && bench.settings.full ? ["ours", "packed"] : ["ours"];
    const conditions = [
      { core: "idle", run: raceOnIdleCores, atLeast: 1.7 },
      ...(bench.runtime === "node" ? [{ core: "busy", run: raceOnBusyCore, atLeast: 1.1 }] : []),
    ];
    for (const { core, run, atLeast } of conditions) {
      for (const from of builds) {
        const label = { ...labels(problem), ...(builds.length > 1 && { Build: from }), "Second core": core };
        await bench.measure(TABLE, label, async () => {
          const { one, two } = await run(workersOf(problem, from), bench.rounds(21));
          return {
            "One worker": medianTime(one),
            "Two workers": medianTime(two),
            "Speed-up": medianRatio(one, two, from === "ours" ? atUsualSize(problem.size, { atLeast }) : {}),
          };
        });
      }
    }
  },
};
