import type firstMsm from "../probes/first-msm.ts";
import type firstProof from "../probes/first-proof.ts";
import { inFreshRuntime } from "../scenario/host.ts";
import { FORMAT } from "../scenario/ours.ts";
import { BLS12_377_G1, instanceOf, labels } from "../scenario/problems.ts";
import { toHex } from "../scenario/race.ts";
import { figure, median, type Row } from "../scenario/results.ts";
import { statementOf } from "../scenario/statements.ts";
import { judgeFor } from "../scenario/stock.ts";
import type { Bench, Suite } from "../scenario/suite.ts";

const TABLE = "The first call with default options: medians over fresh processes or browsers";

interface Times {
  start?: number;
  load: number;
  first: number;
  warm: number;
}

async function medians(bench: Bench, fresh: () => Promise<Times>): Promise<Row["cells"]> {
  const runs: Times[] = [];
  while (runs.length < bench.rounds(9)) runs.push(await fresh());
  const time = (name: keyof Times) => figure(median(runs.map((run) => run[name] ?? Number.NaN)), "ms");
  return {
    createEngine: time("start"),
    "loadBases or createProver": time("load"),
    First: time("first"),
    Warm: time("warm"),
    "First over warm": figure(median(runs.map(({ first, warm }) => first / warm)), "x", { atMost: 1.3 }),
  };
}

export const startup: Suite = {
  summary: "Start-up, and the first MSM or proof against a warm one",
  runtimes: ["node", "chromium"],
  packages: ["snarkjs"],
  async run(bench) {
    const problem = { ...BLS12_377_G1, size: bench.sizes()[0] };
    await bench.measure(TABLE, { Call: `MSM, ${Object.values(labels(problem)).join(", ")}` }, async () => {
      const { points, scalars, expected } = await instanceOf(problem, FORMAT);
      const given = await new Blob([scalars, points] as BlobPart[]).bytes();
      const argument = { n: 2 ** problem.size, expected: toHex(expected) };
      return medians(bench, () => inFreshRuntime<typeof firstMsm>("first-msm", argument, given));
    });

    for (const [id, name] of [["semaphore", "Semaphore"] as const, ...bench.settings.circuits.entries()]) {
      await bench.measure(TABLE, { Call: `Proof, ${name}` }, async () => {
        const judge = await judgeFor((await statementOf(id)).zkey);
        return medians(bench, async () => {
          const { proofs, ...times } = await inFreshRuntime<typeof firstProof>("first-proof", id);
          for (const proved of proofs) await judge.check(proved);
          return times;
        });
      });
    }
  },
};
