import { join } from "node:path";
import { build, type InlineConfig } from "vite";
import { buildArkworksWasm } from "../bench/host/builds.ts";
import manifest from "../package.json" with { type: "json" };
import { scriptsPlugin, sizesPlugin } from "./assets.ts";
import { buildCircuit, type CircuitFiles, circuitPlugin } from "./circuit.ts";
import { licensePlugins } from "./licenses.ts";

/** What building and serving the site have in common. */
export const SITE: InlineConfig = {
  root: import.meta.dirname,
  configFile: false,
  appType: "mpa",
  base: "./",
};

/** The site's files that take long to make. */
export interface Parts {
  arkworks: string;
  circuit: CircuitFiles;
}

/** Writes the static site. The package must have been built. */
export async function buildSite(outDir = join(import.meta.dirname, "dist"), parts?: Parts): Promise<string> {
  const { arkworks, circuit } = parts ?? {
    arkworks: await buildArkworksWasm(),
    circuit: await buildCircuit(),
  };
  const licenses = licensePlugins();
  await build({
    ...SITE,
    logLevel: "warn",
    resolve: { alias: [{ find: /^arkworks-peer\.wasm/, replacement: arkworks }] },
    define: { PACKAGE_VERSION: JSON.stringify(manifest.version) },
    plugins: [await circuitPlugin(circuit), scriptsPlugin, sizesPlugin, licenses.collect, licenses.emit],
    // A worker starts from a downloaded copy, which can import nothing.
    worker: {
      format: "es",
      plugins: () => [licenses.collect],
      rolldownOptions: { output: { codeSplitting: false } },
    },
    // The page's content security policy forbids the data: URLs that inlining makes.
    build: {
      outDir,
      emptyOutDir: true,
      assetsInlineLimit: 0,
      target: ["es2022", "safari15.4"],
      rolldownOptions: {
        checks: { bundlerTimings: false },
        // Whatever two scripts share comes with the page, so that a later script is one file, which can be tried again.
        output: { codeSplitting: { groups: [{ name: "shared", minShareCount: 2 }] } },
      },
    },
  });
  return outDir;
}

if (import.meta.main) console.log(`Wrote the benchmark page to ${await buildSite()}`);
