import { BUILDS, CURVES } from "../../js/manifest.ts";
import { download } from "../scenario/host.ts";
import { type Cell, failure, figure, type Row, ratio, type Target } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

async function gzippedKilobytes(content: BlobPart): Promise<number> {
  const gzipped = new Blob([content]).stream().pipeThrough(new CompressionStream("gzip"));
  return (await new Response(gzipped).arrayBuffer()).byteLength / 1000;
}

const asShipped = async (path: string): Promise<number> => gzippedKilobytes(await download(path));

/** All that an app fetches with each build. Its bundler minifies the entry, and copies the other two files. */
async function pageSizes(dist: string, entry: string, curve: string, target?: Target): Promise<Row["cells"]> {
  const { transform } = await import("esbuild");
  const { code } = await transform(await download(`${dist}/browser/${entry}.js`), { minify: true });
  const scripts = (await gzippedKilobytes(code)) + (await asShipped(`${dist}/worker.js`));
  const sizeWith = (build: string): Promise<Cell> =>
    asShipped(`${dist}/wasm/${curve}.${build}.wasm`).then(
      (wasm) => figure(scripts + wasm, "KB", target),
      failure,
    );
  return Object.fromEntries(await Promise.all(BUILDS.map(async (build) => [build, await sizeWith(build)])));
}

export const downloads: Suite = {
  summary: "What an app downloads for a curve, and for a prover",
  runtimes: ["node"],
  async run(bench) {
    const table = "The minified entry, the worker and one wasm file, gzipped";
    for (const curve of CURVES)
      await bench.measure(table, { App: curve }, () => pageSizes("/dist", curve, curve));
    await bench.measure(table, { App: "groth16 on bn254" }, () =>
      pageSizes("/dist", "groth16", "bn254", { atMost: 330 }),
    );

    for (const curve of bench.settings.against ? CURVES : []) {
      const before = await pageSizes("/packed/dist", curve, curve).catch(() => undefined);
      if (!before) continue;
      await bench.measure("The same over the packed build's", { App: curve }, async () => {
        const now = await pageSizes("/dist", curve, curve);
        return Object.fromEntries(
          BUILDS.map((build) => [build, ratio(now[build], before[build], { atMost: 1.15 })]),
        );
      });
    }
  },
};
