import { join } from "node:path";
import { build, type InlineConfig } from "vite";
import { buildArkworksWasm } from "../bench/host/builds.ts";
import manifest from "../package.json" with { type: "json" };
import { licensePlugins } from "./licenses.ts";

/** What building and serving the site have in common. */
export const SITE: InlineConfig = {
  root: import.meta.dirname,
  configFile: false,
  appType: "mpa",
  base: "./",
};

/** Writes the static site. The package must have been built. */
export async function buildSite(outDir = join(import.meta.dirname, "dist")): Promise<string> {
  const licenses = licensePlugins();
  await build({
    ...SITE,
    logLevel: "warn",
    resolve: { alias: [{ find: /^arkworks-peer\.wasm/, replacement: await buildArkworksWasm() }] },
    define: { PACKAGE_VERSION: JSON.stringify(manifest.version) },
    plugins: [licenses.collect, licenses.emit],
    worker: { format: "es", plugins: () => [licenses.collect] },
    // The page's content security policy forbids the data: URLs that inlining makes.
    build: {
      outDir,
      emptyOutDir: true,
      assetsInlineLimit: 0,
      target: ["es2022", "safari15.4"],
      rolldownOptions: { checks: { bundlerTimings: false } },
    },
  });
  return outDir;
}

if (import.meta.main) console.log(`Wrote the benchmark page to ${await buildSite()}`);
