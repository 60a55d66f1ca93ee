import { createVerifier, groth16 } from "msm-wasm/groth16";
import { ourProver } from "../scenario/provers.ts";
import { type Contender, checkAnswer, race, timed, warmUp } from "../scenario/race.ts";
import { medianRatio, medianTime } from "../scenario/results.ts";
import { type Proved, semaphore } from "../scenario/statements.ts";
import type { Suite } from "../scenario/suite.ts";

const BATCH = 64;

export const verify: Suite = {
  summary: "Verifying one proof and 64, on one thread, against snarkjs",
  runtimes: ["node", "chromium"],
  packages: ["snarkjs"],
  async run(bench) {
    await bench.measure("A proof of Semaphore, on one thread: medians", {}, async () => {
      const statement = await semaphore();
      const { prover } = await ourProver(statement);
      const claims: Proved[] = [];
      while (claims.length < (bench.settings.smoke ? 2 : BATCH)) {
        claims.push(await prover.fullProve({ ...statement.input, message: claims.length }));
      }
      await prover.dispose();
      const [key, { publicSignals, proof }] = [prover.verificationKey, claims[0]];
      const verifier = await createVerifier(key, { threads: 1 });
      const snarkjs = await import("snarkjs");
      const judging =
        (count: number, judge: () => Promise<boolean | boolean[]>): Contender =>
        async () => {
          const check = (verdicts: boolean | boolean[]) =>
            checkAnswer([verdicts].flat().filter(Boolean).length, count);
          const trial = async () => (await timed(judge, check)) / count;
          await warmUp(trial);
          return trial;
        };
      const { stock, ...ours } = await race(
        {
          stock: judging(1, () => snarkjs.groth16.verify(key, publicSignals, proof)),
          "groth16.verify": judging(1, () => groth16.verify(key, publicSignals, proof)),
          "verifier.verify": judging(1, () => verifier.verify(publicSignals, proof)),
          [`verifyAll of ${claims.length}`]: judging(claims.length, () => verifier.verifyAll(claims)),
        },
        bench.rounds(31),
      );
      await verifier.dispose();
      return Object.entries(ours).map(([name, time]) => ({
        Call: name,
        "A proof": medianTime(time),
        snarkjs: medianTime(stock),
        "Speed-up": medianRatio(stock, time, { atLeast: name.startsWith("verifyAll") ? 20 : 5 }),
      }));
    });
  },
};
