import { groth16 } from "msm-wasm/groth16";
import { download } from "../scenario/host.ts";
import { groth16Of, type Package } from "../scenario/packages.ts";
import { proving } from "../scenario/provers.ts";
import { type Contender, race, timed, warmUp } from "../scenario/race.ts";
import { medianRatio, medianTime } from "../scenario/results.ts";
import { type ServedFile, semaphore, served, urlOf } from "../scenario/statements.ts";
import { judgeFor } from "../scenario/stock.ts";
import type { Bench, Suite } from "../scenario/suite.ts";

async function loadFromCache(bench: Bench): Promise<void> {
  await bench.measure(
    "createProver from the cache: medians",
    { Circuit: bench.settings.circuits[0] },
    async () => {
      const files = await served("0");
      const [judge, witness] = [
        await judgeFor(await download("/data/zkey-0")),
        await download("/data/wtns-0"),
      ];
      const loading =
        (build: Package, file: ServedFile): Contender =>
        async () => {
          const { createProver } = await groth16Of(build);
          const options = { integrity: file.integrity, cache: true };
          await (await createProver(urlOf(file), options)).dispose();
          // There is no such URL, so a request would fail the trial.
          return () =>
            timed(
              () => createProver("/nowhere", options),
              async (prover) => judge.check(await prover.prove(witness).finally(prover.dispose)),
            );
        };
      const contenders = {
        now: loading("ours", files.packed),
        ...(bench.settings.against && { packed: loading("packed", files.zkey) }),
      };
      const { now, packed } = await race<string>(contenders, bench.rounds(7));
      return {
        "Packed key": medianTime(now),
        "Packed build's zkey": medianTime(packed),
        "Speed-up": medianRatio(packed, now, { atLeast: 1 }),
      };
    },
  );
}

async function proveAgain(bench: Bench): Promise<void> {
  for (const from of ["bytes", "URLs"]) {
    await bench.measure("Semaphore's fullProve, repeated: medians", { "Files as": from }, async () => {
      const [statement, files] = [await semaphore(), await served("semaphore")];
      const judge = await judgeFor(statement.zkey);
      const [circuit, key] =
        from === "bytes"
          ? [statement.circuit, statement.zkey]
          : [files.circuit as ServedFile, files.zkey].map((file) => urlOf(file));
      const repeating: Contender = async (defer) => {
        defer(groth16.release);
        const trial = judge.trial(() => groth16.fullProve(statement.input, circuit, key));
        await warmUp(trial);
        return trial;
      };
      const { kept, repeated } = await race(
        { kept: proving(statement, judge), repeated: repeating },
        bench.rounds(21),
      );
      return {
        "A kept prover": medianTime(kept),
        "groth16.fullProve": medianTime(repeated),
        Ratio: medianRatio(repeated, kept, { atMost: 1.15 }),
      };
    });
  }
}

export const laterVisit: Suite = {
  summary: "A key from the browser's cache, and a repeated groth16.fullProve",
  runtimes: ["node", "chromium"],
  packages: ["snarkjs"],
  async run(bench) {
    if (globalThis.caches) await loadFromCache(bench);
    await proveAgain(bench);
  },
};
