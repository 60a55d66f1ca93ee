import { solving } from "../scenario/implementation.ts";
import { ours } from "../scenario/ours.ts";
import { ALL_GROUPS, BLS12_377_G1, BN254_G1, labels, type Problem, problems } from "../scenario/problems.ts";
import { race } from "../scenario/race.ts";
import { ratio, type Target } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";

const NEVER_MUCH_SLOWER = { atMost: 1.2 };

const INPUTS: [name: string, input: Partial<Problem>, target?: Target][] = [
  ["Uniform", {}],
  ["Random bits", { distribution: "bits" }, { atMost: 1 / 20 }],
  ["Like a witness", { distribution: "witness" }, NEVER_MUCH_SLOWER],
  ["Small", { distribution: "small" }, NEVER_MUCH_SLOWER],
  ["Small and negative", { distribution: "negative" }, NEVER_MUCH_SLOWER],
  ["All equal", { distribution: "equal" }, NEVER_MUCH_SLOWER],
  ["Few distinct", { distribution: "few" }, NEVER_MUCH_SLOWER],
  ["Uniform, one repeated base", { oneBase: true }, NEVER_MUCH_SLOWER],
];

export const scalars: Suite = {
  summary: "Skewed scalars and repeated bases against uniform ones",
  runtimes: ["node"],
  async run(bench) {
    for (const problem of problems(bench.groups(ALL_GROUPS, [BLS12_377_G1, BN254_G1]), bench.sizes())) {
      await bench.measure("One thread, bases loaded", labels(problem), async () => {
        const contenders = INPUTS.map(([name, input]) => [name, solving({ ...problem, ...input }, ours())]);
        const times = await race<string>(Object.fromEntries(contenders), bench.rounds(9));
        return INPUTS.map(([name, , target]) => ({
          Scalars: name,
          Time: times[name],
          "Of uniform's": ratio(times[name], times.Uniform, atUsualSize(problem.size, target)),
        }));
      });
    }
  },
};
