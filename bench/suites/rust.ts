import { compiled, type WasmProgram } from "../scenario/host.ts";
import { BLS12_377_G1, labels } from "../scenario/problems.ts";
import { checkAnswer, race, type Trial, timed, warmUp } from "../scenario/race.ts";
import { ratio } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";
import { FF_PEERS, HALO2, raceHalo2, raceMsms } from "./rust-ff.ts";

/** The exports of examples/rust. Each MSM returns 32 bits of its sum. */
interface Example {
  prepare(points: number): void;
  msm_with_arkworks(): number;
  msm_with_msm_core(): number;
}

const BUILDS: [wasmOpt: string, program: WasmProgram, atLeast?: number][] = [
  ["off", "rust-example", 4],
  ["-O3", "rust-example-O3"],
];

/** Two trials on the same input, whose every answer must equal the first that either gave. */
async function trials(program: WasmProgram, size: number): Promise<{ arkworks: Trial; ours: Trial }> {
  const example = (await WebAssembly.instantiate(await compiled(program))).exports as unknown as Example;
  example.prepare(2 ** size);
  let first: number | undefined;
  function agree(answer: number): void {
    first ??= answer;
    checkAnswer(answer, first);
  }
  return {
    arkworks: () => timed(example.msm_with_arkworks, agree),
    ours: () => timed(example.msm_with_msm_core, agree),
  };
}

export const rust: Suite = {
  summary: "msm-core inside a Rust prover's own wasm, against arkworks, halo2 and their like there",
  runtimes: ["node"],
  programs: [...BUILDS.map(([, program]) => program), FF_PEERS, ...HALO2],
  async run(bench) {
    for (const size of bench.sizes()) {
      for (const [wasmOpt, program, atLeast] of BUILDS) {
        const label = { ...labels({ ...BLS12_377_G1, size }), "wasm-opt": wasmOpt };
        await bench.measure("One module, one thread, bases prepared", label, async () => {
          for (const trial of Object.values(await trials(program, Math.min(size, 10)))) await warmUp(trial);
          const full = await trials(program, size);
          const { arkworks, ours } = await race(
            { arkworks: () => full.arkworks, ours: () => full.ours },
            bench.rounds(3),
          );
          return {
            arkworks,
            "msm-core": ours,
            "Speed-up": ratio(arkworks, ours, atUsualSize(size, { atLeast })),
          };
        });
      }
      await raceMsms(bench, size);
    }
    // An Orchard action has one size.
    if (!bench.settings.smoke) await raceHalo2(bench);
  },
};
