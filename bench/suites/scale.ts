import { loadArkworks } from "../peers/arkworks/loader.ts";
import { engineFor } from "../scenario/engines.ts";
import { compiled } from "../scenario/host.ts";
import { BLS12_377_G1, BN254_G1, instanceOf, labels } from "../scenario/problems.ts";
import { race, type Trial, timed, warmUp } from "../scenario/race.ts";
import { type Row, ratio } from "../scenario/results.ts";
import { atUsualSize, type Bench, type Suite } from "../scenario/suite.ts";

const TARGET_SIZE = 12;
const format = "arkworks";

/** A check that every result equals the first. */
function agreeing(): (multiples: Uint8Array) => void {
  let first: Uint8Array | undefined;
  return (multiples) => {
    first ??= multiples;
    if (multiples.length !== first.length || first.some((byte, i) => byte !== multiples[i])) {
      throw new Error("The multiples differ");
    }
  };
}

/** Two trials from bytes to bytes. */
async function trials(bench: Bench, size: number): Promise<{ arkworks: Trial; ours: Trial }> {
  const { curve } = BLS12_377_G1;
  const { points, scalars } = await instanceOf({ ...BLS12_377_G1, size }, format);
  const { g1 } = await engineFor(curve, { ...bench.settings.engine, threads: 1 });
  const theirs = await loadArkworks(await compiled("arkworks-wasm"), curve, "g1/scale", points);
  const agree = agreeing();
  return {
    arkworks: () => timed(() => theirs(scalars), agree),
    // arkworks does not check the points either.
    ours: () => timed(() => g1.scale(points, scalars, { format, validate: "none" }), agree),
  };
}

async function multiplesOverScale(bench: Bench, size: number): Promise<Row["cells"]> {
  const { points, scalars } = await instanceOf({ ...BN254_G1, size }, format);
  const { g1 } = await engineFor(BN254_G1.curve, { ...bench.settings.engine, threads: 1 });
  const point = points.slice(0, points.length / 2 ** size);
  const repeated = points.map((_, i) => point[i % point.length]);
  const agree = agreeing();
  const { scaling, multiples } = await race(
    {
      scaling: () => () => timed(() => g1.scale(repeated, scalars, { format, validate: "none" }), agree),
      multiples: () => () => timed(() => g1.multiples(point, scalars, { format }), agree),
    },
    bench.rounds(3),
  );
  return {
    scale: scaling,
    multiples,
    "Speed-up": ratio(scaling, multiples, atUsualSize(size, { atLeast: 4 })),
  };
}

export const scale: Suite = {
  summary: "Each point times its own scalar, against arkworks in wasm, and one point's multiples",
  runtimes: ["node", "chromium"],
  programs: ["arkworks-wasm"],
  async run(bench) {
    for (const size of bench.sizes()) {
      await bench.measure("One point's multiples, on one thread", labels({ ...BN254_G1, size }), () =>
        multiplesOverScale(bench, size),
      );
    }
    for (const size of bench.sizes([TARGET_SIZE])) {
      await bench.measure("One thread, affine results", labels({ ...BLS12_377_G1, size }), async () => {
        for (const trial of Object.values(await trials(bench, Math.min(size, 8)))) await warmUp(trial);
        const full = await trials(bench, size);
        const { arkworks, ours } = await race(
          { arkworks: () => full.arkworks, ours: () => full.ours },
          bench.rounds(5),
        );
        return {
          "arkworks-wasm": arkworks,
          "msm-wasm": ours,
          "Speed-up": ratio(arkworks, ours, size === TARGET_SIZE ? { atLeast: 3 } : undefined),
        };
      });
    }
  },
};
