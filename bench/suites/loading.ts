import type { Bases, ByteFormat, Validation } from "msm-wasm";
import { groupOf } from "../scenario/engines.ts";
import { FORMAT, msmTrial, prepared } from "../scenario/ours.ts";
import {
  ALL_GROUPS,
  BLS12_377_G1,
  type Instance,
  instanceOf,
  labels,
  problems,
} from "../scenario/problems.ts";
import { type Contender, race, timed, withCleanUp } from "../scenario/race.ts";
import { ratio } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";
import { tableFile } from "../scenario/table-file.ts";

/** Times `load`, and checks it by an MSM over what it first loads. */
function loadingWith(load: () => Promise<Bases>, instance: Instance): Contender {
  let checked = false;
  return () => () =>
    timed(load, async (bases) => {
      if (!checked) await msmTrial(bases, instance)();
      checked = true;
      await bases.dispose();
    });
}

export const loading: Suite = {
  summary: "Loading bases and table files, in units of one MSM",
  runtimes: ["node"],
  async run(bench) {
    for (const problem of problems(bench.groups(ALL_GROUPS, [BLS12_377_G1]), bench.sizes())) {
      await bench.measure("Loading, on one thread", labels(problem), () =>
        withCleanUp(async (defer) => {
          const { engine, bases, instance } = await prepared(problem, defer);
          const group = groupOf(engine, problem.group);
          const file = await tableFile(bases);
          const fromPoints = async (format: ByteFormat, validate: Validation) => {
            const encoded = await instanceOf(problem, format);
            return loadingWith(() => group.loadBases(encoded.points, { format, validate }), encoded);
          };
          const fromTable = loadingWith(() => group.loadTable(file, { scalarFormat: "le" }), instance);

          const ways: [name: string, contender: Contender, atMost?: number][] = [
            ["Uncompressed, subgroup check", await fromPoints(FORMAT, "subgroup"), 1],
            ["Uncompressed, curve check", await fromPoints(FORMAT, "curve"), 0.2],
            ["Table file without precomputation", fromTable, 0.1],
          ];
          if (bench.settings.full) {
            ways.push(["Compressed, subgroup check", await fromPoints("arkworks-compressed", "subgroup")]);
          }
          const contenders = { msm: () => msmTrial(bases, instance), ...Object.fromEntries(ways) };
          const times = await race<string>(contenders, bench.rounds(7));
          return ways.map(([name, , atMost]) => ({
            From: name,
            Loading: times[name],
            MSM: times.msm,
            "In MSMs": ratio(times[name], times.msm, atUsualSize(problem.size, { atMost })),
          }));
        }),
      );
    }
  },
};
