/** What the page must know of its own files to get over a bad network: their addresses and their sizes. */

import { join } from "node:path";
import type { Plugin } from "vite";
import { CURVES } from "../js/manifest.ts";

const MODULE = "virtual:scripts";

/** The scripts that the page loads only when it needs them. */
const SCRIPTS = {
  ...Object.fromEntries([...CURVES, "groth16", "kzg"].map((name) => [name, `msm-wasm/${name}`])),
  charts: join(import.meta.dirname, "src", "view", "charts.ts"),
};

/** `import()` never tries a failed address again, so the page imports these by addresses that it varies. */
export const scriptsPlugin: Plugin = {
  name: "scripts",
  resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
  load(id) {
    if (id !== `\0${MODULE}`) return;
    const entries = Object.entries(SCRIPTS).map(([name, id]) => {
      const importer = join(import.meta.dirname, "index.html");
      const file = this.emitFile({ type: "chunk", id, importer, name, preserveSignature: "strict" });
      return `${JSON.stringify(name)}: import.meta.ROLLUP_FILE_URL_${file}`;
    });
    return `export const urls = { ${entries} };`;
  },
};

/** Writes each file's size into the page. A file that is cut short may come with any status and any length. */
export const sizesPlugin: Plugin = {
  name: "sizes",
  generateBundle: {
    order: "post",
    handler(_options, bundle) {
      const assets = Object.values(bundle).filter((file) => file.type === "asset");
      const sizes = assets.map(({ fileName, source }) => [
        fileName.split("/").at(-1),
        Buffer.byteLength(source),
      ]);
      const block = `<script type="application/json" id="file-sizes">${JSON.stringify(Object.fromEntries(sizes))}</script>`;
      for (const page of assets.filter(({ fileName }) => fileName === "index.html"))
        page.source = String(page.source).replace("</head>", `${block}</head>`);
    },
  },
};
