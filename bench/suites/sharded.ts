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
  (problem: Problem, from: Package, maxCopyMemory?: number): Workers =>
  (threads) =>
    solving(problem, ours({ mode: "sharded", threads, maxCopyMemory }, undefined, from));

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
    const { against, full } = bench.settings;
    const variants: [name: string, workers: Workers][] = [["Default", workersOf(problem, "ours")]];
    // Half the bases' bytes leave no room for copies, and some for loans.
    if (full)
      variants.push(
        ["Loans only", workersOf(problem, "ours", 64 * 2 ** problem.size)],
        ["No copies", workersOf(problem, "ours", 0)],
      );
    if (full && against) variants.push(["Packed build", workersOf(problem, "packed")]);
    const conditions = [
      { core: "idle", run: raceOnIdleCores, atLeast: 1.7 },
      ...(bench.runtime === "node" ? [{ core: "busy", run: raceOnBusyCore, atLeast: 1.1 }] : []),
    ];
    for (const { core, run, atLeast } of conditions) {
      for (const [name, workers] of variants) {
        const label = { ...labels(problem), ...(full && { Variant: name }), "Second core": core };
        await bench.measure(TABLE, label, async () => {
          const { one, two } = await run(workers, bench.rounds(21));
          return {
            "One worker": medianTime(one),
            "Two workers": medianTime(two),
            "Speed-up": medianRatio(
              one,
              two,
              name === "Default" ? atUsualSize(problem.size, { atLeast }) : {},
            ),
          };
        });
      }
    }
  },
};
