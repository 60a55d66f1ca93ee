import { generateScalars } from "msm-wasm/testing";
import { engineFor, ONE_THREAD, TWO_THREADS } from "../scenario/engines.ts";
import { ffjavascriptCurve } from "../scenario/peers.ts";
import { type Contender, race, timed, warmUp } from "../scenario/race.ts";
import { medianRatio, medianTime } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";

/** On this curve both libraries take the same roots of unity. */
const CURVE = "bn254";

export const ntt: Suite = {
  summary: "A transform over BN254's scalars, against ffjavascript",
  runtimes: ["node", "chromium"],
  packages: ["ffjavascript"],
  async run(bench) {
    for (const size of bench.sizes()) {
      await bench.measure("One NTT, from bytes to bytes: medians", { Length: `2^${size}` }, async () => {
        const [single, double] = [await engineFor(CURVE, ONE_THREAD), await engineFor(CURVE, TWO_THREADS)];
        const values = await generateScalars(single.g1, { n: 2 ** size });
        const { Fr } = await ffjavascriptCurve(CURVE);
        const expected = await Fr.fft(values);
        function check(answer: Uint8Array): void {
          if (expected.some((byte, i) => byte !== answer[i])) throw new Error("The transforms differ");
        }
        const warmed =
          (transform: () => Promise<Uint8Array>): Contender =>
          async () => {
            const trial = () => timed(transform, check);
            await warmUp(trial);
            return trial;
          };
        const options = { scalarFormat: "montgomery" } as const;
        const { one, two, peer } = await race(
          {
            one: warmed(() => single.fr.ntt(values, options)),
            two: warmed(() => double.fr.ntt(values, options)),
            peer: warmed(() => Fr.fft(values)),
          },
          bench.rounds(21),
        );
        return {
          "ffjavascript, one thread": medianTime(peer),
          "One thread": medianTime(one),
          "Speed-up": medianRatio(peer, one, atUsualSize(size, { atLeast: 4 })),
          "Two threads": medianTime(two),
        };
      });
    }
  },
};
