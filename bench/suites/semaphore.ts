import type oneProof from "../probes/one-proof.ts";
import type sdkCalls from "../probes/sdk-calls.ts";
import { inFreshRuntime } from "../scenario/host.ts";
import { proving } from "../scenario/provers.ts";
import { type Contender, race, warmUp } from "../scenario/race.ts";
import { medianRatio, medianTime } from "../scenario/results.ts";
import { semaphore as semaphoreStatement } from "../scenario/statements.ts";
import { judgeFor, stockProver } from "../scenario/stock.ts";
import type { Suite } from "../scenario/suite.ts";

const TABLE = "Semaphore's fullProve at depth 10, on all cores: medians";

const SDK_TABLE =
  "Published SDKs with msm-wasm in snarkjs's place, on Semaphore's circuit at depth 10: medians";

type Library = "ours" | "stock";
type Sdk = Parameters<typeof sdkCalls>[0]["sdk"];

const SDK_NAMES: Record<Sdk, string> = { semaphore: "@semaphore-protocol/core", circomkit: "circomkit" };
const CALLS = {
  firstProof: "First proof",
  proof: "Later proof",
  verification: "Later verification",
} as const;

async function compare(contenders: Record<Library, Contender>, rounds: number, atLeast?: number) {
  const { ours, stock } = await race(contenders, rounds);
  return {
    snarkjs: medianTime(stock),
    "msm-wasm": medianTime(ours),
    "Speed-up": medianRatio(stock, ours, atLeast ? { atLeast } : undefined),
  };
}

/** Each round starts a process for each library, which times all the calls. */
async function compareSdk(sdk: Sdk, rounds: number) {
  const runs: Record<Library, Awaited<ReturnType<typeof sdkCalls>>[]> = { ours: [], stock: [] };
  for (let round = 0; round < rounds; round++) {
    for (const library of ["ours", "stock"] as const) {
      runs[library].push(await inFreshRuntime<typeof sdkCalls>("sdk-calls", { sdk, library }));
    }
  }
  const rows = Object.entries(CALLS).map(async ([call, Call]) => {
    const replay = (library: Library): Contender => {
      const times = runs[library].map((run) => run[call as keyof typeof CALLS]);
      return () => async () => times.shift() as number;
    };
    return { Call, ...(await compare({ ours: replay("ours"), stock: replay("stock") }, rounds)) };
  });
  return Promise.all(rows);
}

export const semaphore: Suite = {
  summary: "A small real proof with its witness, from nothing and warm, against snarkjs and inside SDKs",
  runtimes: ["node", "chromium"],
  packages: ["snarkjs"],
  async run(bench) {
    await bench.measure(TABLE, { Start: "From nothing" }, async () => {
      const judge = await judgeFor((await semaphoreStatement()).zkey);
      const fresh = (library: Library) => () => async () => {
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

    if (bench.runtime !== "node") return;
    for (const [sdk, SDK] of Object.entries(SDK_NAMES)) {
      await bench.measure(SDK_TABLE, { SDK }, () => compareSdk(sdk as Sdk, bench.rounds(3)));
    }
  },
};
