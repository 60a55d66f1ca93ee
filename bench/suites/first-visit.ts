import type firstVisitProbe from "../probes/first-visit.ts";
import { download, inFreshRuntime } from "../scenario/host.ts";
import type { Package } from "../scenario/packages.ts";
import { type Contender, checkAnswer, race, timed } from "../scenario/race.ts";
import { figure, medianRatio, medianTime, numberIn } from "../scenario/results.ts";
import { served, urlOf } from "../scenario/statements.ts";
import { judgeFor } from "../scenario/stock.ts";
import type { Suite } from "../scenario/suite.ts";

/** By megabits a second: the least gain on the packed build, and the most that the bare download is exceeded. */
const LINKS = [
  { mbit: 20, gain: 2, overBare: 1.2 },
  { mbit: 100, gain: 1, overBare: undefined },
];

export const firstVisit: Suite = {
  summary:
    "From a packed key's URL to a proof over a slow link and, with --against, a packed build on the gzipped zkey",
  runtimes: ["node", "chromium"],
  packages: ["snarkjs"],
  async run(bench) {
    const { circuits, smoke, against } = bench.settings;
    for (const [id, name] of [
      ["0", circuits[0]],
      ["rsa", "RSA-2048"],
    ].slice(0, smoke ? 1 : 2)) {
      await bench.measure(
        "From a URL to a verified proof, in a fresh process or browser",
        { Circuit: name },
        async () => {
          const files = await served(id);
          const judge = await judgeFor(await download(urlOf(files.zkey)));
          const rows = [];
          for (const { mbit, gain, overBare } of LINKS) {
            const fetching = () => download(urlOf(files.packed, mbit));
            const bare = await timed(fetching, ({ length }) => checkAnswer(length, files.packed.bytes));
            for (const mode of ["shared", "sharded"] as const) {
              const visiting =
                (build: Package): Contender =>
                () =>
                async () => {
                  const { ms, proved } = await inFreshRuntime<typeof firstVisitProbe>("first-visit", {
                    build,
                    id,
                    files,
                    mode,
                    mbit,
                  });
                  await judge.check(proved);
                  return ms;
                };
              const contenders = { now: visiting("ours"), ...(against && { packed: visiting("packed") }) };
              const { now, packed } = await race<string>(contenders, bench.rounds(1));
              rows.push({
                "Of the gzipped zkey": figure(files.packed.bytes / files.gzipped.bytes, "x", {
                  atMost: 0.47,
                }),
                Link: `${mbit} Mbit/s`,
                Mode: mode,
                Proof: medianTime(now),
                "Over the bare download": figure(numberIn(medianTime(now)) / bare, "x", { atMost: overBare }),
                "Packed build": medianTime(packed),
                "Speed-up": medianRatio(packed, now, { atLeast: gain }),
              });
            }
          }
          return rows;
        },
      );
    }
  },
};
