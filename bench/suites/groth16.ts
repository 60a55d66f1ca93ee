import { detectFeatures } from "msm-wasm";
import { readZkey } from "msm-wasm/files";
import { startNative } from "../scenario/host.ts";
import { proving } from "../scenario/provers.ts";
import { type Contender, race } from "../scenario/race.ts";
import { medianRatio, medianTime, Unavailable } from "../scenario/results.ts";
import { witnessed } from "../scenario/statements.ts";
import { type Judge, judgeFor, stockProver } from "../scenario/stock.ts";
import type { Suite } from "../scenario/suite.ts";

const TARGETS: Record<string, { stock: number; native: number }> = {
  Poseidon: { stock: 7, native: 2 },
  "SHA-256": { stock: 8, native: 1.5 },
};

function snarkrs({ zkey, witness }: Awaited<ReturnType<typeof witnessed>>, judge: Judge): Contender {
  return async () => {
    if ((await readZkey(zkey)).curve !== "bn254") throw new Unavailable("it has only BN254");
    const prove = await startNative("native-peers", ["snarkrs", `${(await detectFeatures()).cores}`], zkey);
    return async () => {
      const { ms, answer } = await prove(witness);
      await judge.check(JSON.parse(Buffer.from(answer, "hex").toString()));
      return ms;
    };
  };
}

export const groth16: Suite = {
  summary: "A whole proof against snarkjs and, in Node, native snarkrs",
  runtimes: ["node", "chromium"],
  programs: ["native-peers"],
  packages: ["snarkjs"],
  crates: ["snarkrs-lib"],
  async run(bench) {
    for (const [index, name] of bench.settings.circuits.entries()) {
      await bench.measure("prove on all cores, with the check on: medians", { Circuit: name }, async () => {
        const statement = await witnessed(index);
        const judge = await judgeFor(statement.zkey);
        const { shared, sharded, stock, native } = await race<string>(
          {
            shared: proving(statement, judge, { mode: "shared" }),
            sharded: proving(statement, judge, { mode: "sharded" }),
            ...(bench.runtime === "node" && { native: snarkrs(statement, judge) }),
            stock: async () => judge.trial(await stockProver(statement)),
          },
          bench.rounds(5),
        );
        return {
          Shared: medianTime(shared),
          Sharded: medianTime(sharded),
          "Sharded's speed": medianRatio(shared, sharded, { atLeast: 0.85 }),
          snarkjs: medianTime(stock),
          "Over snarkjs": medianRatio(stock, shared, { atLeast: TARGETS[name]?.stock }),
          "Native snarkrs": medianTime(native),
          "Over snarkrs": medianRatio(native, shared, { atLeast: TARGETS[name]?.native }),
        };
      });
    }
  },
};
