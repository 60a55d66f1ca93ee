import type { EngineOptions } from "msm-wasm";
import { readTableInfo } from "msm-wasm/files";
import { createEngine, groupOf, ONE_THREAD, TWO_THREADS } from "../scenario/engines.ts";
import { msmTrial, prepared } from "../scenario/ours.ts";
import {
  ALL_GROUPS,
  BLS12_377_G1,
  type Instance,
  labels,
  type Problem,
  problems,
} from "../scenario/problems.ts";
import { race, withCleanUp } from "../scenario/race.ts";
import { figure, MIB, mebibytes, type Row, ratio } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";
import { tableFile } from "../scenario/table-file.ts";

const BUDGET = 256 * MIB;
const ODD_CHUNK_BYTES = 100_003;

function inOddChunks(file: Uint8Array): ReadableStream<Uint8Array> {
  let start = 0;
  return new ReadableStream({
    pull(stream) {
      stream.enqueue(file.subarray(start, start + ODD_CHUNK_BYTES));
      start += ODD_CHUNK_BYTES;
      if (start >= file.length) stream.close();
    },
  });
}

/**
 * Wasm memory never shrinks, so what a new engine holds after loading is its peak. A second copy reuses the
 * loader's buffers, so what it adds is the table's loaded size.
 */
async function loadingMemory(
  problem: Problem,
  options: EngineOptions,
  file: Uint8Array,
  instance: Instance,
): Promise<Row["cells"]> {
  await using engine = await createEngine(problem.curve, options);
  const load = () => groupOf(engine, problem.group).loadTable(inOddChunks(file), { scalarFormat: "le" });
  const bases = await load();
  const peak = await engine.memoryUsed();
  await load();
  const loaded = (await engine.memoryUsed()) - peak;
  await msmTrial(bases, instance)();
  return { Loaded: mebibytes(loaded), "Peak beyond that": mebibytes(peak - loaded, { atMost: 32 }) };
}

const SETTINGS: [name: string, options: EngineOptions, atLeast: number][] = [
  ["One thread", ONE_THREAD, 1.15],
  ["Two shards", { ...TWO_THREADS, mode: "sharded" }, 1],
];

export const tables: Suite = {
  summary: "The table that precompute picks within 256 MiB",
  runtimes: ["node"],
  async run(bench) {
    for (const problem of problems(bench.groups(ALL_GROUPS, [BLS12_377_G1]), bench.sizes())) {
      for (const [name, options, atLeast] of SETTINGS) {
        await bench.measure("Tables within 256 MiB", { ...labels(problem), Engine: name }, () =>
          withCleanUp(async (defer) => {
            const { bases, instance } = await prepared(problem, defer, options);
            const start = performance.now();
            const table = await bases.precompute({ maxBytes: BUDGET });
            const building = figure(performance.now() - start, "ms");
            defer(() => table.dispose());
            const { without, within } = await race(
              { without: () => msmTrial(bases, instance), within: () => msmTrial(table, instance) },
              bench.rounds(7),
            );
            const file = await tableFile(table);
            const { method, rows } = await readTableInfo(file);
            return {
              Table: `${method}, ${rows} rows`,
              File: mebibytes(file.length),
              ...(await loadingMemory(problem, options, file, instance)),
              Building: building,
              Without: without,
              With: within,
              "Speed-up": ratio(without, within, atUsualSize(problem.size, { atLeast })),
            };
          }),
        );
      }
    }
  },
};
