import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "../../scripts/lib/paths.mjs";
import { toolchain } from "../../scripts/toolchain.mjs";
import { runInBrowser } from "../../tooling/run-in-browser.ts";
import { type Route, type ServerOptions, serve } from "../../tooling/server.ts";
import { memoize } from "../scenario/memoize.ts";
import type { Row } from "../scenario/results.ts";
import type { Job } from "../scenario/run.ts";

const DIST = join(root, "dist");
const BUNDLE = join(root, "build", "bench", "scenario");
const BROWSER_TIMEOUT_MS = 2 * 60 * 60 * 1000;

/** The scenarios and peers, for a browser. The package itself is left out, and loaded as it ships. */
const bundle = memoize(() =>
  build({
    entryPoints: [join(root, "bench", "scenario", "run.ts")],
    outdir: BUNDLE,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2023",
    // kzg-wasm names these Node modules on a path that a browser does not take.
    external: ["msm-wasm", "fs", "module", "path", "url"],
  }),
);

function importMap(): Record<string, string> {
  const entries = readdirSync(join(DIST, "browser")).map((file) => basename(file, ".js"));
  const paths = entries.map((entry) => [
    `msm-wasm/${entry}`.replace(/\/index$/, ""),
    `/dist/browser/${entry}.js`,
  ]);
  return Object.fromEntries(paths);
}

/** Runs a job in a new process or browser, so that no suite is warmed, slowed or ended by another. */
export async function runJob(
  job: Job,
  routes: Record<string, Route>,
  onRow: (row: Row) => void,
): Promise<void> {
  const site: ServerOptions = {
    routes,
    folders: {
      "/dist/": DIST,
      "/scenario/": BUNDLE,
      "/wasm/": join(root, "node_modules", "kzg-wasm", "dist", "wasm"),
    },
    isolated: true,
    // A peer blocks its thread for longer than an idle connection lasts.
    headers: { "Cache-Control": "max-age=3600", Connection: "close" },
  };
  if (job.runtime === "node") return runInNode(job, site, onRow);

  await toolchain({ browsers: [job.runtime] });
  await bundle();
  await runInBrowser(job.runtime, {
    ...site,
    module: "/scenario/run.js",
    argument: job,
    imports: importMap(),
    onLog: onRow,
    timeoutMs: BROWSER_TIMEOUT_MS,
  });
}

async function runInNode(job: Job, site: ServerOptions, onRow: (row: Row) => void): Promise<void> {
  await using server = await serve(site);
  const env = { ...process.env, MSM_BENCH_ORIGIN: server.origin };
  const child = fork(join(import.meta.dirname, "node-child.ts"), [JSON.stringify(job)], { env });
  const [status, signal] = await once(child.on("message", onRow), "close");
  if (status !== 0) throw new Error(`Node ended with ${signal ?? `status ${status}`}`);
}
