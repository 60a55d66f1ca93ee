import { ONE_THREAD, TWO_THREADS } from "../scenario/engines.ts";
import { msmTrial, prepared } from "../scenario/ours.ts";
import { BLS12_377_G2, BLS12_381_G2, BN254_G2, labels, problems } from "../scenario/problems.ts";
import { checkAnswer, race, timed, withCleanUp } from "../scenario/race.ts";
import { saving } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

export const msmAll: Suite = {
  summary: "G1 and G2 on the same scalars, apart and in one msmAll",
  runtimes: ["node"],
  async run(bench) {
    for (const problem of problems(
      bench.groups([BLS12_377_G2, BLS12_381_G2, BN254_G2], [BN254_G2]),
      bench.sizes(),
    )) {
      for (const options of [ONE_THREAD, TWO_THREADS]) {
        const { Group, Points } = labels(problem);
        const label = { Groups: Group.replace("G2", "G1 and G2"), Points, Threads: String(options.threads) };
        await bench.measure("Two MSMs with one scalar array", label, () =>
          withCleanUp(async (defer) => {
            const g1 = await prepared({ ...problem, group: "g1" }, defer, options);
            const g2 = await prepared(problem, defer, options);
            const { scalars } = g1.instance;
            const jobs = [g1, g2].map(({ bases }) => ({ bases, scalars }));
            const [first, second] = [g1, g2].map(({ bases, instance }) => msmTrial(bases, instance));
            const inOneCall = () =>
              timed(
                () => g1.engine.msmAll(jobs),
                (sums) => {
                  checkAnswer(sums[0] as Uint8Array, g1.instance.expected);
                  checkAnswer(sums[1] as Uint8Array, g2.instance.expected);
                },
              );
            const { apart, together } = await race(
              { apart: () => async () => (await first()) + (await second()), together: () => inOneCall },
              bench.rounds(9),
            );
            return { "Two calls": apart, msmAll: together, Saved: saving(apart, together) };
          }),
        );
      }
    }
  },
};
