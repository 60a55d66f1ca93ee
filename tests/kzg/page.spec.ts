import { expect, test } from "@playwright/test";
import { loadKzg } from "msm-wasm/kzg";
import { serve } from "../../tooling/server.ts";
import { root } from "../support/environment.ts";
import { hex, randomBlob } from "./support.ts";

test("a page gets Node's results, on its own thread and on workers, from two downloads", async ({ page }) => {
  const blob = hex(randomBlob(3));
  await using kzg = await loadKzg({ mode: "inline" });
  const [expected] = await kzg.proveBlobs([blob], { cells: true });

  await using server = await serve({ folders: { "/": root } });
  await page.goto(`${server.origin}/examples/groth16-page/index.html`);
  const outcome = await page.evaluate(async (blob) => {
    const kzg = await (await import("/dist/browser/kzg.js")).loadKzg({ mode: "sharded" });
    return [kzg.computeCellsAndKzgProofs(blob), await kzg.proveBlobs([blob, blob], { cells: true })];
  }, blob);
  expect(outcome).toEqual([
    [expected.cells, expected.proofs],
    [expected, expected],
  ]);
  expect(server.requests.filter((path) => path.endsWith(".wasm")).sort()).toEqual([
    "/dist/wasm/kzg.fma.wasm",
    "/dist/wasm/kzg.setup.wasm",
  ]);
});
