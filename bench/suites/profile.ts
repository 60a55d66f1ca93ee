import { msmTrial, planLabel, prepared } from "../scenario/ours.ts";
import { type Profile, phaseTotals, profiled, sum } from "../scenario/phases.ts";
import { ALL_GROUPS, BLS12_377_G1, BN254_G1, BN254_G2, labels, problems } from "../scenario/problems.ts";
import { withCleanUp } from "../scenario/race.ts";
import { figure } from "../scenario/results.ts";
import { makespan } from "../scenario/schedule.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";

const cores = (count: number, speed = 1): number[] => Array(count).fill(speed);

const DEVICES: [name: string, speeds: number[], atLeast?: number][] = [
  ["8 equal", cores(8), 85],
  ["2 fast, 6 at 40%", [...cores(2), ...cores(6, 0.4)]],
  ["16 equal", cores(16)],
];

/** Every thread waits for the end of each phase, and for the serial work. */
function scheduled({ phases, serialMs }: Profile, speeds: number[]): number {
  return serialMs + sum(phases.map(({ taskMs }) => makespan(taskMs, speeds)));
}

export const profile: Suite = {
  summary: "Where the time goes, and those tasks scheduled onto 8 and 16 threads",
  runtimes: ["node"],
  async run(bench) {
    const rounds = bench.rounds(7);
    for (const problem of problems(
      bench.groups(ALL_GROUPS, [BLS12_377_G1, BN254_G1, BN254_G2]),
      bench.sizes(),
    )) {
      let oneThreadMs = Number.NaN;
      await bench.measure("Share of each phase, on one thread", labels(problem), () =>
        withCleanUp(async (defer) => {
          const { engine, bases, instance } = await prepared(problem, defer);
          const run = await profiled(engine, msmTrial(bases, instance), rounds);
          oneThreadMs = run.ms;
          const parts = [["Outside tasks", run.serialMs] as const, ...phaseTotals(run)];
          const shares = parts.map(([name, ms]) => [name, figure((100 * ms) / run.ms, "%")]);
          return {
            Plan: planLabel(await bases.plan()),
            Time: figure(run.ms, "ms"),
            ...Object.fromEntries(shares),
          };
        }),
      );

      for (const [name, speeds, atLeast] of DEVICES) {
        await bench.measure(
          "Measured tasks on simulated threads",
          { ...labels(problem), Threads: name },
          () =>
            withCleanUp(async (defer) => {
              const { engine, bases, instance } = await prepared(problem, defer);
              const run = await profiled(
                engine,
                msmTrial(bases, instance, { threads: speeds.length }),
                rounds,
              );
              const ms = scheduled(run, speeds);
              return {
                Tasks: String(sum(run.phases.map(({ taskMs }) => taskMs.length))),
                "All work": figure(run.ms, "ms"),
                Serial: figure(run.serialMs, "ms"),
                Scheduled: figure(ms, "ms"),
                Efficiency: figure(
                  (100 * run.ms) / (ms * sum(speeds)),
                  "%",
                  atUsualSize(problem.size, { atLeast }),
                ),
                "Over the one-thread plan": figure(oneThreadMs / ms, "x"),
              };
            }),
        );
      }
    }
  },
};
