import { readZkey } from "msm-wasm/files";
import { accelerate } from "msm-wasm/snarkjs";
import { download } from "../scenario/host.ts";
import { race, timed } from "../scenario/race.ts";
import { ratio } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

const TARGETS: Record<string, number> = { Poseidon: 2.7, "SHA-256": 1.5 };

export const groth16: Suite = {
  summary: "A whole snarkjs proof, stock and accelerated",
  runtimes: ["node", "chromium"],
  packages: ["snarkjs"],
  async run(bench) {
    const snarkjs = await import("snarkjs");
    for (const [index, name] of bench.settings.circuits.entries()) {
      await bench.measure("groth16.prove, on all cores", { Circuit: name }, async () => {
        const zkey = await download(`/data/zkey-${index}`);
        const witness = await download(`/data/wtns-${index}`);
        const { curve } = await readZkey(zkey);
        const key = await snarkjs.zKey.exportVerificationKey(zkey);
        const prove = () =>
          timed(
            () => snarkjs.groth16.prove(zkey, witness),
            async ({ proof, publicSignals }) => {
              if (!(await snarkjs.groth16.verify(key, publicSignals, proof)))
                throw new Error("The proof is invalid");
            },
          );

        // The patch is global, so each round applies it anew. The first proof warms the new engine, as stock
        // snarkjs keeps its workers from round to round.
        async function proveAccelerated(): Promise<number> {
          const boost = await accelerate(snarkjs, { curve });
          try {
            await snarkjs.groth16.prove(zkey, witness);
            const callsBefore = boost.calls;
            const ms = await prove();
            if (boost.calls === callsBefore) throw new Error("snarkjs did not call msm-wasm");
            return ms;
          } finally {
            await boost.dispose();
          }
        }

        const { ours, stock } = await race(
          { ours: () => proveAccelerated, stock: () => prove },
          bench.rounds(5),
        );
        return {
          Stock: stock,
          Accelerated: ours,
          "Speed-up": ratio(stock, ours, { atLeast: TARGETS[name] }),
        };
      });
    }
  },
};
