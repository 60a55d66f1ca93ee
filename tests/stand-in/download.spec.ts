import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { build } from "esbuild";
import { serve } from "../../tooling/server.ts";
import { circuit } from "../circuits/index.ts";
import { root } from "../support/environment.ts";

test("a page without a bundler downloads the prover only when it calls it", async ({ page }) => {
  const folders = { "/dist/": join(root, "dist"), "/built/": join(root, "tests", "circuits", "built") };
  await using server = await serve({ folders });
  await page.goto(`${server.origin}/dist/worker.js`);
  const scripts = () => server.requests.filter((path) => path.startsWith("/dist/browser/"));

  await page.evaluate(async () => {
    globalThis.api = await import("/dist/browser/index.js");
    await globalThis.api.detectFeatures();
    await globalThis.api.groth16.release();
  });
  expect(scripts()).toEqual(["/dist/browser/index.js"]);

  const { input, publicSignals } = circuit("product");
  const proved = await page.evaluate(async (input) => {
    const { groth16, wtns } = globalThis.api;
    const witness = { type: "mem" };
    await wtns.calculate(input, "/built/product.bn254.wasm", witness);
    return groth16.prove("/built/product.bn254.zkey", witness);
  }, input);
  expect(proved.publicSignals).toEqual(publicSignals);
  expect(scripts()).toEqual(["/dist/browser/index.js", "/dist/browser/groth16.js"]);
});

test("a bundle has nothing of snarkjs's calls unless it imports one", async () => {
  const bundled = async (names) => {
    const stdin = { contents: `export { ${names} } from "msm-wasm";`, resolveDir: root };
    const settings = { stdin, bundle: true, minify: true, format: "esm", write: false };
    return (await build(settings)).outputFiles[0].text;
  };
  expect(await bundled("MsmError, clearCache, detectFeatures, isCached")).not.toMatch(/snarkjs|groth16/i);
  expect(await bundled("wtns")).toMatch(/snarkjs/);
});
