import { compiled } from "../scenario/host.ts";
import { checkAnswer, race, type Trial, timed, warmUp } from "../scenario/race.ts";
import { ratio } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";
import { BELLMAN, raceBellman } from "./rust-ff.ts";

/** The exports of examples/rust-groth16. Each prover returns the address of its proof. */
interface Example {
  memory: WebAssembly.Memory;
  prepare(domain: number): void;
  prove_with_arkworks(): number;
  prove_with_msm_core(): number;
}

const PROOF_BYTES = 192;

/** Two trials with the same key and randomness, whose every proof must equal the first that either gave. */
async function trials(size: number): Promise<{ arkworks: Trial; ours: Trial }> {
  const example = (await WebAssembly.instantiate(await compiled("rust-groth16")))
    .exports as unknown as Example;
  example.prepare(2 ** size);
  let first: Uint8Array | undefined;
  function agree(address: number): void {
    const proof = new Uint8Array(example.memory.buffer, address, PROOF_BYTES).slice();
    first ??= proof;
    checkAnswer(proof, first);
  }
  return {
    arkworks: () => timed(example.prove_with_arkworks, agree),
    ours: () => timed(example.prove_with_msm_core, agree),
  };
}

export const rustGroth16: Suite = {
  summary: "ark-groth16 and bellman in wasm, with and without msm-core",
  runtimes: ["node"],
  programs: ["rust-groth16", ...BELLMAN],
  async run(bench) {
    for (const size of bench.sizes()) {
      await bench.measure("BLS12-377, one thread, key prepared", { Constraints: `2^${size}` }, async () => {
        for (const trial of Object.values(await trials(Math.min(size, 7)))) await warmUp(trial);
        const full = await trials(size);
        const { arkworks, ours } = await race(
          { arkworks: () => full.arkworks, ours: () => full.ours },
          bench.rounds(1),
        );
        return {
          "ark-groth16": arkworks,
          "msm-core": ours,
          "Speed-up": ratio(arkworks, ours, atUsualSize(size, { atLeast: 3 })),
        };
      });
      await raceBellman(bench, size);
    }
  },
};
