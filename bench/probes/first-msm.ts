import { createEngine } from "msm-wasm/bls12-377";
import { download } from "../scenario/host.ts";
import { checkAnswer, firstAndWarm, timed } from "../scenario/race.ts";

const SCALAR_BYTES = 32;

/** Starts an engine with default options. It is given the scalars, and then the points. */
export default async function firstMsm({ n, expected }: { n: number; expected: string }) {
  const given = await download("/given");
  const [scalars, points] = [given.subarray(0, n * SCALAR_BYTES), given.subarray(n * SCALAR_BYTES)];
  const start = performance.now();
  await using engine = await createEngine();
  const started = performance.now();
  const bases = await engine.g1.loadBases(points, { format: "arkworks" });
  const load = performance.now() - started;
  const trial = () =>
    timed(
      () => bases.msm(scalars),
      (sum) => checkAnswer(sum, expected),
    );
  return { start: started - start, load, ...(await firstAndWarm(trial)) };
}
