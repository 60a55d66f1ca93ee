import { readKzgSetup } from "msm-wasm/files";
import { engineFor, ONE_THREAD } from "../scenario/engines.ts";
import { askHost, download } from "../scenario/host.ts";
import { type Contender, checkAnswer, race, type Trial, timed, warmUp } from "../scenario/race.ts";
import { MIB, ratio } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

function warm(prepare: () => Promise<Trial>): Contender {
  return async () => {
    const trial = await prepare();
    await warmUp(trial);
    return trial;
  };
}

export const kzg: Suite = {
  summary: "A blob commitment on Ethereum's setup, against kzg-wasm",
  runtimes: ["node", "chromium"],
  packages: ["kzg-wasm"],
  run: (bench) =>
    bench.measure("A commitment to 4096 scalars, on one thread", {}, async () => {
      const testCase = await (await askHost("/data/kzg-blob")).text();
      const [blobHex, commitment] = Array.from(testCase.matchAll(/'0x(\w+)'/g), ([, hex]) => hex);
      const blob = Uint8Array.from(blobHex.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16));
      const { curve, format, points } = await readKzgSetup(await download("/data/kzg-setup"));
      const { g1 } = await engineFor(curve, ONE_THREAD);
      const bases = await g1.loadBases(points.g1LagrangeBitReversed, { format, scalarFormat: "be" });
      const committing = (commit: () => Promise<Uint8Array> | string) => () =>
        timed<Uint8Array | string>(commit, (result) => checkAnswer(result, commitment));

      const { peer, without, within } = await race(
        {
          peer: warm(async () => {
            const library = await (await import("kzg-wasm")).loadKZG();
            return committing(() => library.blobToKZGCommitment(`0x${blobHex}`).slice(2).toLowerCase());
          }),
          without: warm(async () => committing(() => bases.msm(blob))),
          within: warm(async () => {
            const table = await bases.precompute({ maxBytes: 256 * MIB });
            return committing(() => table.msm(blob));
          }),
        },
        bench.rounds(11),
      );
      return {
        "kzg-wasm": peer,
        "No table": without,
        Table: within,
        "Table over no table": ratio(without, within, { atLeast: 1.25 }),
        "Table over kzg-wasm": ratio(peer, within, { atLeast: 3 }),
      };
    }),
};
