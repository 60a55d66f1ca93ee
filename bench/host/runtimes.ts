import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "../../scripts/lib/paths.mjs";
import { ensureBuns } from "../../scripts/setup/bun.mjs";
import { toolchain } from "../../scripts/toolchain.mjs";
import { runInBrowser } from "../../tooling/run-in-browser.ts";
import { type Route, type ServerOptions, serve } from "../../tooling/server.ts";
import { memoize } from "../scenario/memoize.ts";
import type { Runtime } from "../scenario/suite.ts";
import { PAGE_SITE } from "./builds.ts";
import { BUN } from "./machine.ts";
import { PACKED } from "./packed.ts";

const BENCH = join(root, "bench");
const DIST = join(root, "dist");
const BUNDLE = join(root, "build", "bench", "scenario");
const BROWSER_TIMEOUT_MS = 2 * 60 * 60 * 1000;
/** With a page that does nothing, Chromium keeps two cores busy for half a second. A visitor's is already running. */
const BROWSER_START_MS = 1000;

/** The scenarios and peers, for a browser. The package itself is left out, and loaded as it ships. */
const bundle = memoize(() =>
  build({
    entryPoints: [join(BENCH, "run.ts"), join(BENCH, "probes", "*.ts")],
    outdir: BUNDLE,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2023",
    // Some peers and suites name Node's modules, on a path that a browser does not take.
    external: ["msm-wasm", "esbuild", "node:*", "crypto", "fs", "module", "path", "url"],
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

export interface ModuleRun {
  /** Within bench/, without its extension. Its default export is `async (argument, log) => result`. */
  module: string;
  argument: unknown;
  routes: Record<string, Route>;
  onLog?(message: unknown): void;
}

/** Runs a module in a new process or browser, so that nothing else warms, slows or ends it. */
export async function runModule(runtime: Runtime, run: ModuleRun): Promise<unknown> {
  const site: ServerOptions = {
    routes: run.routes,
    folders: {
      "/dist/": DIST,
      "/packed/": PACKED,
      "/page/": PAGE_SITE,
      "/scenario/": BUNDLE,
      "/wasm/": join(root, "node_modules", "kzg-wasm", "dist", "wasm"),
    },
    isolated: true,
    // A peer blocks its thread for longer than an idle connection lasts.
    headers: { "Cache-Control": "max-age=3600", Connection: "close" },
  };
  if (runtime === "node") return runInProcess(process.execPath, run, site);
  if (runtime === "bun") return ensureBuns().then(() => runInProcess(BUN, run, site));

  await toolchain({ browsers: [runtime] });
  await bundle();
  const module = `/scenario/${run.module}.js`;
  return runInBrowser(runtime, {
    ...run,
    ...site,
    module,
    imports: importMap(),
    delayMs: BROWSER_START_MS,
    timeoutMs: BROWSER_TIMEOUT_MS,
  });
}

async function runInProcess(
  execPath: string,
  { module, argument, onLog }: ModuleRun,
  site: ServerOptions,
): Promise<unknown> {
  await using server = await serve(site);
  const env = { ...process.env, MSM_BENCH_ORIGIN: server.origin };
  const child = fork(join(BENCH, "host", "node-child.ts"), [`../${module}.ts`, JSON.stringify(argument)], {
    env,
    execPath,
  });
  let result: unknown;
  child.on("message", (message: { log?: unknown; result?: unknown }) => {
    if ("log" in message) onLog?.(message.log);
    else result = message.result;
  });
  const [status, signal] = await once(child, "close");
  if (status !== 0) throw new Error(`Node ended with ${signal ?? `status ${status}`}`);
  return result;
}
