import { CURVES } from "../lib/manifest.mjs";

/** The package's entries, by the name of their bundles, with their sources. */
export const ENTRIES = {
  index: "js/index.ts",
  ...Object.fromEntries(CURVES.map((curve) => [curve, `js/curves/${curve}.ts`])),
  files: "js/files/index.ts",
  groth16: "js/groth16/index.ts",
  kzg: "js/kzg/index.ts",
  snarkjs: "js/snarkjs/index.ts",
  testing: "js/testing/index.ts",
};

/** The `exports` of package.json. */
export function packageExports() {
  const entries = Object.entries(ENTRIES).map(([name, source]) => {
    /**
     * @param {string} kind
     * @param {string} bundle
     */
    const files = (kind, bundle) => ({
      types: source.replace(/^js(.*)ts$/, `./dist/types/${kind}$1d.ts`),
      default: `./dist/${bundle}`,
    });
    const node = { import: files("esm", `node/${name}.js`), require: files("cjs", `node/${name}.cjs`) };
    const browser = files("esm", `browser/${name}.js`);
    // Bundlers know "module". What asks for "require" without it or "node" is Jest with jsdom, in Node.
    const targets = { node, module: browser, require: node.require, default: browser };
    return [name === "index" ? "." : `./${name}`, targets];
  });
  return {
    ...Object.fromEntries(entries),
    "./worker.js": "./dist/worker.js",
    "./wasm/*": "./dist/wasm/*",
    "./package.json": "./package.json",
  };
}
