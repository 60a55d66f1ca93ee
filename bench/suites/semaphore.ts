import type oneProof from "../probes/one-proof.ts";
import { inFreshRuntime } from "../scenario/host.ts";
import { proving } from "../scenario/provers.ts";
import { type Contender, race, warmUp } from "../scenario/race.ts";
import { medianRatio, medianTime } from "../scenario/results.ts";
import { semaphore as semaphoreStatement } from "../scenario/statements.ts";
import { judgeFor, stockProver } from "../scenario/stock.ts";
import type { Suite } from "../scenario/suite.ts";

const TABLE = "Semaphore's fullProve at depth 10, on all cores: medians";

async function compare(contenders: Record<"ours" | "stock", Contender>, rounds: number, atLeast: number) {
  const { ours, stock } = await race(contenders, rounds);
  return {
    snarkjs: medianTime(stock),
    "msm-wasm": medianTime(ours),
    "Speed-up": medianRatio(stock, ours, { atLeast }),
  };
}

export const semaphore: Suite = {
  summary: "A small real proof with its witness, from nothing and warm, against snarkjs",
  runtimes: ["node", "chromium"],
  packages: ["snarkjs"],
  async run(bench) {
    await bench.measure(TABLE, { Start: "From nothing" }, async () => {
      const judge = await judgeFor((await semaphoreStatement()).zkey);
      const fresh = (library: "ours" | "stock") => () => async () => {
        const { ms, proved } = await inFreshRuntime<typeof oneProof>("one-proof", library);
        await judge.check(proved);
        return ms;
      };
      return compare({ ours: fresh("ours"), stock: fresh("stock") }, bench.rounds(9), 3);
    });

    await bench.measure(TABLE, { Start: "Warm" }, async () => {
      const statement = await semaphoreStatement();
      const judge = await judgeFor(statement.zkey);
      const ours = proving(statement, judge);
      const stock: Contender = async () => {
        const trial = judge.trial(await stockProver(statement));
        await warmUp(trial);
        return trial;
      };
      return compare({ ours, stock }, bench.rounds(15), 5);
    });
  },
};
