import { readZkey } from "msm-wasm/files";
import * as ourEntry from "msm-wasm/snarkjs";
import { packedEntry } from "../scenario/packages.ts";
import { race, type Trial } from "../scenario/race.ts";
import { medianRatio, medianTime } from "../scenario/results.ts";
import { witnessed } from "../scenario/statements.ts";
import { judgeFor, stockProver } from "../scenario/stock.ts";
import type { Suite } from "../scenario/suite.ts";
import { measureCeremonies } from "./ceremonies.ts";

/**
 * The patch is global, so each round applies it anew. The first proof warms the new engine, as stock snarkjs keeps its
 * workers from round to round.
 */
function accelerated(entry: typeof ourEntry, zkey: Uint8Array, prove: Trial): Trial {
  return async () => {
    const boost = await entry.accelerate(await import("snarkjs"), { curve: (await readZkey(zkey)).curve });
    try {
      await prove();
      const callsBefore = boost.calls;
      const ms = await prove();
      if (boost.calls === callsBefore) throw new Error("snarkjs did not call msm-wasm");
      return ms;
    } finally {
      await boost.dispose();
    }
  };
}

export const accelerate: Suite = {
  summary:
    "snarkjs's proof and ceremonies with accelerate against stock, or its proof against the packed build's",
  runtimes: ["node", "chromium"],
  packages: ["snarkjs"],
  async run(bench) {
    const { against, circuits } = bench.settings;
    for (const [index, name] of circuits.entries()) {
      await bench.measure("snarkjs's groth16.prove on all cores: medians", { Circuit: name }, async () => {
        const statement = await witnessed(index);
        const { zkey } = statement;
        const stock = (await judgeFor(zkey)).trial(await stockProver(statement));
        const { ours, other } = await race(
          {
            ours: () => accelerated(ourEntry, zkey, stock),
            other: async () => (against ? accelerated(await packedEntry("snarkjs"), zkey, stock) : stock),
          },
          bench.rounds(5),
        );
        return {
          [against ? "Packed build" : "Stock"]: medianTime(other),
          Accelerated: medianTime(ours),
          "Speed-up": medianRatio(other, ours, against ? { atLeast: 1.2 } : {}),
        };
      });
    }
    if (!against) await measureCeremonies(bench);
  },
};
