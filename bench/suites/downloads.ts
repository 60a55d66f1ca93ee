import { BUILDS, CURVES } from "../../js/manifest.ts";
import { download } from "../scenario/host.ts";
import { type Cell, failure, figure, type Row, ratio, type Target } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

async function gzippedKilobytes(path: string): Promise<number> {
  const gzipped = new Blob([await download(path)]).stream().pipeThrough(new CompressionStream("gzip"));
  return (await new Response(gzipped).arrayBuffer()).byteLength / 1000;
}

/** All that a page fetches with each build: the entry and the worker as they ship, and one wasm file. */
async function pageSizes(dist: string, entry: string, curve: string, target?: Target): Promise<Row["cells"]> {
  const scripts =
    (await gzippedKilobytes(`${dist}/browser/${entry}.js`)) + (await gzippedKilobytes(`${dist}/worker.js`));
  const sizeWith = (build: string): Promise<Cell> =>
    gzippedKilobytes(`${dist}/wasm/${curve}.${build}.wasm`).then(
      (wasm) => figure(scripts + wasm, "KB", target),
      failure,
    );
  return Object.fromEntries(await Promise.all(BUILDS.map(async (build) => [build, await sizeWith(build)])));
}

export const downloads: Suite = {
  summary: "What an app downloads for a curve, and for a prover",
  runtimes: ["node"],
  async run(bench) {
    const table = "Entry, worker and wasm, gzipped";
    for (const curve of CURVES)
      await bench.measure(table, { App: curve }, () => pageSizes("/dist", curve, curve));
    await bench.measure(table, { App: "groth16 on bn254" }, () =>
      pageSizes("/dist", "groth16", "bn254", { atMost: 300 }),
    );

    for (const curve of bench.settings.against ? CURVES : []) {
      const before = await pageSizes("/packed/dist", curve, curve).catch(() => undefined);
      if (!before) continue;
      await bench.measure("The same over the packed build's", { App: curve }, async () => {
        const now = await pageSizes("/dist", curve, curve);
        return Object.fromEntries(
          BUILDS.map((build) => [build, ratio(now[build], before[build], { atMost: 1.2 })]),
        );
      });
    }
  },
};
