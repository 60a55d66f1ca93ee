import { optimizeCircuit } from "msm-wasm/groth16";
import { type Assignment, Runner } from "../../js/circom/runner.ts";
import { captureInput, encode } from "../../js/witness/input.ts";
import { keyOf } from "../../js/witness/signals.ts";
import type firstWitness from "../probes/first-witness.ts";
import { circuitOf, digestOf } from "../scenario/circuits.ts";
import { inFreshRuntime } from "../scenario/host.ts";
import { memoize } from "../scenario/memoize.ts";
import type { Package } from "../scenario/packages.ts";
import { type Contender, checkAnswer, race, timed, warmUp } from "../scenario/race.ts";
import { medianRatio, medianTime } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

/** With the least speed-ups of a warm witness and of a first one. */
const CIRCUITS = [
  { name: "Semaphore", id: "semaphore", warm: 1.5, first: 1, isQuick: true },
  { name: "SHA-256", id: "sha256", warm: 8, first: 1, isQuick: true },
  { name: "RSA-2048", id: "rsa", warm: 8, first: 3 },
  { name: "Email", id: "email", warm: 6, first: 1 },
];

/** Resolves to what computes a witness on this thread, as the circuit's worker does, with the wiping after it. */
async function calculator(module: Uint8Array<ArrayBuffer>, input: unknown): Promise<() => Uint32Array> {
  const runner = new Runner(() => {});
  const { prime } = await runner.open(await WebAssembly.compile(module));
  const signals = captureInput(input);
  const assignments = signals.map(({ name, values }): Assignment => [keyOf(name), values.length]);
  return () => {
    const witness = runner.run(assignments, encode(signals, prime));
    runner.wipe();
    if ("text" in witness) throw new Error(witness.text);
    return witness;
  };
}

/** circom's own module, and its witness. */
const original = memoize(async (id: string) => {
  const { bytes, input } = await circuitOf(id);
  const calculate = await calculator(bytes, input);
  const witness = calculate();
  return { bytes, input, calculate, digest: await digestOf(witness), witnessSize: witness.length / 8 };
});

export const witness: Suite = {
  summary: "Witnesses against circom's module and, with --against, the first one against a packed build",
  runtimes: ["node", "chromium", "bun"],
  async run(bench) {
    const circuits = CIRCUITS.slice(0, bench.settings.smoke ? 1 : undefined);
    for (const { name, id, warm, isQuick } of circuits) {
      await bench.measure("A warm witness: medians", { Circuit: name }, async () => {
        const { bytes, input, calculate, digest } = await original(id);
        const warmed =
          (compute: () => Uint32Array): Contender =>
          async () => {
            const trial = () => timed(compute, async (values) => checkAnswer(await digestOf(values), digest));
            // A slow circuit's own module is hot after one witness.
            await (compute === calculate && !isQuick ? trial() : warmUp(trial));
            return trial;
          };
        const optimized = await calculator(await optimizeCircuit(bytes), input);
        const { theirs, ours } = await race(
          { theirs: warmed(calculate), ours: warmed(optimized) },
          bench.rounds(isQuick ? 15 : 3),
        );
        return {
          "circom's module": medianTime(theirs),
          Optimized: medianTime(ours),
          "Speed-up": medianRatio(theirs, ours, bench.runtime === "bun" ? undefined : { atLeast: warm }),
        };
      });
    }

    if (!bench.settings.against || bench.runtime === "bun") return;
    for (const { name, id, first } of circuits) {
      await bench.measure(
        "From a module's bytes to its first witness: medians",
        { Circuit: name },
        async () => {
          const { digest, witnessSize } = await original(id);
          const fresh = (build: Package) => () => async () => {
            const result = await inFreshRuntime<typeof firstWitness>("first-witness", {
              build,
              id,
              witnessSize,
            });
            checkAnswer(result.digest, digest);
            return result.ms;
          };
          const { packed, now } = await race(
            { packed: fresh("packed"), now: fresh("ours") },
            bench.rounds(id === "semaphore" ? 3 : 1),
          );
          return {
            "Packed build": medianTime(packed),
            "This build": medianTime(now),
            "Speed-up": medianRatio(packed, now, { atLeast: first }),
          };
        },
      );
    }
  },
};
