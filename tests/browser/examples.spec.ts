// The example pages as examples/README.md says to open them, on a phone.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { serve } from "../../tooling/server.ts";
import { cliPath } from "../cli/path.ts";
import { blobCases } from "../files/blobs.ts";
import { kzgText, le, point, range } from "../files/samples.ts";
import { hex } from "../msm/oracle/encode.ts";
import { ceremony, circuit, makeKey, terminateSnarkjs, verify } from "../snarkjs/circuit.ts";
import { full, root, vectorPath, vectors } from "../support/environment.ts";
import { PHONE, sample, widthOf } from "./demo-site.ts";

const upload = (name, bytes) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
const sampleKey = () => new Uint8Array(readFileSync(sample("adult.zkey")));
const shown = (page) => page.locator("pre").textContent();
const VALID = "The proof is valid; msm-wasm served 5 MSMs.";

async function submit(page) {
  await page.getByRole("button", { name: /^(Prove|Commit)$/ }).tap();
  const outcome = await page
    .getByRole("status")
    .filter({ hasText: /^(The|Failed)/ })
    .textContent();
  expect(await widthOf(page)).toBe(360);
  return outcome;
}

test.use(PHONE);
test.afterAll(terminateSnarkjs);

test("the Groth16 page makes a proof that snarkjs accepts, and none of a false claim", async ({ page }) => {
  await using server = await serve({ folders: { "/": root } });
  await page.goto(`${server.origin}/examples/groth16-page/`);
  expect(await submit(page)).toBe("The proof is valid.");
  expect(await verify(sampleKey(), JSON.parse(await shown(page)))).toBe(true);

  await page.getByLabel("Year of birth").fill(String(new Date().getFullYear() - 17));
  expect(await submit(page)).toMatch(/^Failed: .*Adult/s);
  expect(await shown(page)).toBe("");
});

test("the snarkjs page makes one proof at a time, and never shows a stale one", async ({ page }) => {
  await using server = await serve({ folders: { "/": root }, isolated: true });
  await page.goto(`${server.origin}/examples/snarkjs-page/`);
  await page.evaluate(() => {
    const form = document.querySelector("form");
    form.addEventListener("submit", () => setTimeout(() => form.requestSubmit()), { once: true });
  });
  expect(await submit(page)).toBe(VALID);
  expect(server.requests.filter((path) => path.endsWith(".zkey"))).toHaveLength(1);
  const first = await shown(page);
  expect(await verify(sampleKey(), JSON.parse(first))).toBe(true);

  await page.getByLabel("Proving key").setInputFiles(upload("circuit.zkey", "no key"));
  expect(await submit(page)).toMatch(/^Failed/);
  expect(await shown(page)).toBe("");
});

test("the snarkjs page proves twice with a visitor's BLS12-381 key, without shared memory", async ({
  page,
}) => {
  test.skip(!full, "It takes a ceremony");
  const { r1cs, witness } = circuit("bls12-381");
  const zkey = await makeKey("groth16", r1cs, await ceremony("bls12-381", 3));
  await using server = await serve({ folders: { "/": root } });
  await page.goto(`${server.origin}/examples/snarkjs-page/`);
  await page.getByLabel("Proving key").setInputFiles(upload("circuit.zkey", zkey));
  await page.getByLabel("Witness").setInputFiles(upload("witness.wtns", witness));
  const proofs = new Set();
  for (const _time of range(2)) {
    expect(await submit(page)).toBe(VALID);
    expect(await verify(zkey, JSON.parse(await shown(page)))).toBe(true);
    proofs.add(await shown(page));
  }
  expect(proofs.size).toBe(2);
  for (const path of server.requests.filter((path) => path.endsWith(".wasm"))) {
    expect(path).toMatch(/\/bls12-381\.\w+\.unshared\.wasm$/);
  }
});

test("the KZG page commits to its sample, and downloads the table once", async ({ page }) => {
  // The sample's setup has the powers of 7, and its blob counts from 1.
  const atSeven = range(64).reduce((sum, i) => sum + BigInt(i + 1) * 7n ** BigInt(i), 0n);
  await using server = await serve({ folders: { "/": root } });
  for (const _visit of range(2)) {
    await page.goto(`${server.origin}/examples/kzg-page/`);
    expect(await submit(page)).toContain("stand-in");
    expect(await shown(page)).toBe(`0x${hex(point("bls12-381/g1", "zcash-compressed", atSeven))}`);
    expect(server.requests.filter((path) => path.endsWith(".table"))).toHaveLength(1);
  }
});

/** Makes the table as examples/README.md says, and commits to the blob. */
async function expectCommitment(page, setup, { blob, commitment }) {
  const tablePath = test.info().outputPath("kzg.table");
  const flags = "precompute --points - --section g1LagrangeBitReversed --max-bytes 4MiB --json --out".split(
    " ",
  );
  const description = execFileSync(process.execPath, [cliPath, ...flags, tablePath], { input: setup });
  const routes = {
    "/examples/kzg-page/kzg.table": readFileSync(tablePath),
    "/examples/kzg-page/kzg.json": description,
  };
  await using server = await serve({ folders: { "/": root }, routes });
  await page.goto(`${server.origin}/examples/kzg-page/`);
  await page.getByLabel("Blob").setInputFiles(upload("blob.bin", blob));
  await submit(page);
  expect(await shown(page)).toBe(`0x${commitment}`);
}

test("the KZG page commits to a visitor's blob", async ({ page }) => {
  test.skip(!full, "The sample shows the same path");
  const blob = Buffer.concat([0, 1, 0, 0, 0, 0, 0, 2].map((value) => le(value, 32).reverse()));
  const commitment = hex(point("bls12-381/g1", "zcash-compressed", 14 + 2 * 17));
  await expectCommitment(page, kzgText, { blob, commitment });
});

test("the KZG page gives Ethereum's commitment", async ({ page }) => {
  test.skip(!vectors || !full, "It needs MSM_VECTORS, and builds a table");
  await expectCommitment(page, readFileSync(vectorPath("kzg4844", "trusted_setup.txt")), blobCases()[3]);
});
