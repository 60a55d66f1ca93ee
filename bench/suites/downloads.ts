import { CREATE_ENGINE } from "../scenario/engines.ts";
import { download } from "../scenario/host.ts";
import { type Cell, failure, figure } from "../scenario/results.ts";
import type { Suite } from "../scenario/suite.ts";

const BUILDS = ["fma.shared", "fma.unshared", "simd.shared", "simd.unshared", "portable.unshared"];

async function gzippedSize(path: string): Promise<Cell> {
  const gzipped = new Blob([await download(path)]).stream().pipeThrough(new CompressionStream("gzip"));
  return figure((await new Response(gzipped).arrayBuffer()).byteLength / 1000, "KB", { atMost: 200 });
}

export const downloads: Suite = {
  summary: "The size of each wasm file",
  runtimes: ["node"],
  async run(bench) {
    for (const curve of Object.keys(CREATE_ENGINE)) {
      await bench.measure("Wasm files, gzipped", { Curve: curve }, async () => {
        const sizes = BUILDS.map((build) => gzippedSize(`/dist/wasm/${curve}.${build}.wasm`).catch(failure));
        return Object.fromEntries((await Promise.all(sizes)).map((size, i) => [BUILDS[i], size]));
      });
    }
  },
};
