import { detectFeatures } from "msm-wasm";
import { compiled, type WasmProgram } from "../scenario/host.ts";
import { type Contender, checkAnswer, race, timed, warmUp } from "../scenario/race.ts";
import { type Cell, figure, isFigure, ratio, Unavailable } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

/** The exports of crates/msm-bench. Each multiplies that many times, and returns 32 bits of the same power. */
type Kernels = Record<"plain_cios" | "no_carry_cios" | "lanes", (multiplications: number) => number>;

const METHODS: [name: string, program: WasmProgram, kernel: keyof Kernels, lanes: number][] = [
  ["Plain CIOS", "field-simd", "plain_cios", 1],
  ["No-carry CIOS", "field-simd", "no_carry_cios", 1],
  ["Four lanes, simd", "field-simd", "lanes", 4],
  ["Four lanes, fma", "field-fma", "lanes", 4],
];

export async function kernelsOf(program: WasmProgram): Promise<Kernels> {
  if (program === "field-fma" && !(await detectFeatures()).fma)
    throw new Unavailable("no fused multiply-add");
  return (await WebAssembly.instantiate(await compiled(program))).exports as Kernels;
}

export const field: Suite = {
  summary: "One field multiplication: plain CIOS, no-carry CIOS and lanes",
  runtimes: ["node", "chromium"],
  programs: ["field-simd", "field-fma"],
  run: (bench) =>
    bench.measure("A Montgomery multiplication in the base field of BLS12-377", {}, async () => {
      const count = bench.settings.smoke ? 1000 : 100_000;
      const expected = (await kernelsOf("field-simd")).plain_cios(count);
      const contenders = METHODS.map(([name, program, kernel]): [string, Contender] => [
        name,
        async () => {
          const multiply = (await kernelsOf(program))[kernel];
          const trial = () =>
            timed(
              () => multiply(count),
              (power) => checkAnswer(power, expected),
            );
          await warmUp(trial);
          return trial;
        },
      ]);
      const times = await race(Object.fromEntries(contenders), bench.rounds(11));
      const each = METHODS.map(([name, , , lanes]): Cell => {
        const time = times[name];
        return isFigure(time) ? figure((1e6 * time.value) / (count * lanes), "ns") : time;
      });
      return METHODS.map(([name], i) => ({
        Method: name,
        Time: each[i],
        "Over plain": ratio(each[0], each[i]),
      }));
    }),
};
