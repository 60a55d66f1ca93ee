import { lastRun } from "msm-wasm/testing";
import { ONE_THREAD } from "../scenario/engines.ts";
import { msmTrial, planLabel, prepared } from "../scenario/ours.ts";
import { phaseTotals, profiled } from "../scenario/phases.ts";
import { ALL_GROUPS, BLS12_377_G1, labels, problems } from "../scenario/problems.ts";
import { withCleanUp } from "../scenario/race.ts";
import { figure } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

export const oursAlone: Suite = {
  summary: "msm-wasm alone, with its phases, for tuning",
  runtimes: ["node"],
  async run(bench) {
    const { distribution, tuning } = bench.settings;
    const options = { ...ONE_THREAD, ...bench.settings.engine };
    for (const problem of problems(bench.groups(ALL_GROUPS, [BLS12_377_G1]), bench.sizes())) {
      await bench.measure("The best round, and the first shard's time in each phase", labels(problem), () =>
        withCleanUp(async (defer) => {
          const { engine, bases, instance } = await prepared(
            { ...problem, distribution },
            defer,
            options,
            tuning,
          );
          const run = await profiled(engine, msmTrial(bases, instance, tuning), bench.rounds(5));
          const [{ plans }] = await lastRun(engine);
          return {
            Engine: `${engine.info.backend}, ${engine.info.mode} x ${engine.info.threads}`,
            Plan: plans.map(planLabel).join("; "),
            Time: figure(run.ms, "ms"),
            ...Object.fromEntries(phaseTotals(run).map(([name, ms]) => [name, figure(ms, "ms")])),
          };
        }),
      );
    }
  },
};
