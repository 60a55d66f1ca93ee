import { createEngine } from "msm-wasm/bls12-377";
import { generateInstance } from "msm-wasm/testing";

const LOG_SIZE = 16;
const RUNS = 3;

const engine = await createEngine({ mode: "shared" });
const { backend, threads } = engine.info;
console.log(
  `BLS12-377 G1, 2^${LOG_SIZE} points, backend ${backend}, ${threads} thread${threads > 1 ? "s" : ""}`,
);

const format = "arkworks";
const { points, scalars, expected } = await generateInstance(engine.g1, { n: 2 ** LOG_SIZE, format });
const bases = await timed("Load and check the bases", () => engine.g1.loadBases(points, { format }));
for (let run = 1; run <= RUNS; run++) {
  const sum = await timed(`MSM, run ${run}`, () => bases.msm(scalars));
  if (Buffer.compare(sum, expected) !== 0) throw new Error("The sum is wrong. Please report this.");
}
console.log("The sum is correct: it equals the one from the points' known discrete logarithms.");
await engine.dispose();

/**
 * @template T
 * @param {string} label
 * @param {() => Promise<T>} work
 */
async function timed(label, work) {
  const start = performance.now();
  const result = await work();
  console.log(`  ${label.padEnd(26)}${(performance.now() - start).toFixed(0).padStart(6)} ms`);
  return result;
}
