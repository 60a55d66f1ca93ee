// The example pages as examples/README.md says to open them, on a phone.

import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { loadKZG } from "kzg-wasm";
import { run } from "../../scripts/lib/process.mjs";
import { ensurePackages } from "../../scripts/setup/packages.mjs";
import { serve } from "../../tooling/server.ts";
import { range } from "../files/samples.ts";
import { ceremony, circuit, makeKey, terminateSnarkjs, verify } from "../snarkjs/circuit.ts";
import { full, root } from "../support/environment.ts";
import { PHONE, patiently, sample, widthOf } from "./demo-site.ts";

const upload = (name, bytes) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
const sampleKey = () => new Uint8Array(readFileSync(sample("adult.zkey")));
const shown = (page) => page.locator("pre").textContent();
const VALID = "The proof is valid; msm-wasm served 5 MSMs.";

async function submit(page) {
  await page.getByRole("button", { name: /^(Prove|Build)$/ }).tap();
  const outcome = await page
    .getByRole("status")
    .filter({ hasText: /^(The|Failed)/ })
    .textContent();
  expect(await widthOf(page)).toBe(320);
  expect(await page.locator("pre").evaluate((text) => text.scrollWidth - text.clientWidth)).toBe(0);
  return outcome;
}

test.use({ ...PHONE, viewport: { width: 320, height: 640 } });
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

  for (const label of ["Proving key", "Witness"]) {
    await page.getByLabel(label).setInputFiles(upload("notes.txt", "This is the wrong file.".repeat(20)));
    const outcome = await submit(page);
    expect(outcome).toMatch(/^Failed/);
    expect(outcome).not.toMatch(/(\d+,){8}/);
    expect(await shown(page)).toBe("");
    await page.getByLabel(label).setInputFiles([]);
  }
});

test("the Groth16 page says that its script is missing, and sends no secret without it", async ({ page }) => {
  const routes = { "/examples/groth16-page/main.js": (_request, response) => response.writeHead(404).end() };
  await using server = await serve({ folders: { "/": root }, routes });
  const addresses = [];
  page.on("request", (request) => addresses.push(request.url()));
  await page.goto(`${server.origin}/examples/groth16-page/`);
  await expect(page.getByRole("status")).toContainText("has not finished loading");
  await page.getByLabel("Year of birth").fill("1987");
  await page.getByLabel("Year of birth").press("Enter");
  await page.locator("form").evaluate((form) => form.submit());
  await page.waitForURL(/\?/);
  expect(addresses.map((address) => new URL(address).search).join("")).toBe("");
});

test("the Groth16 page tells of a stalled key, stops, and then fetches it again", async ({ page }) => {
  await using server = await serve({
    folders: { "/": root },
    routes: { "/examples/samples/adult.zkey": () => {} },
  });
  await page.goto(`${server.origin}/examples/groth16-page/`);
  await page.getByRole("button", { name: "Prove" }).tap();
  await patiently(page.getByRole("status")).toContainText("waiting for the network");
  await page.getByRole("button", { name: "Stop" }).tap();
  await expect(page.getByRole("status")).toHaveText("Stopped.");
  delete server.routes["/examples/samples/adult.zkey"];
  expect(await submit(page)).toBe("The proof is valid.");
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

test("the KZG page makes a sidecar that the peer's verifier accepts", async ({ page }) => {
  test.skip(!full, "It installs viem, and loads kzg-wasm");
  const folder = join(root, "examples", "kzg-page");
  await ensurePackages(process.env, folder);
  await run(["npm", "run", "build"], { cwd: folder });
  await using server = await serve({ folders: { "/": root } });
  await page.goto(`${server.origin}/examples/kzg-page/`);
  await page.getByLabel("Message").fill("gm");
  expect(await submit(page)).toMatch(/^The transaction has 1 blob/);

  const [{ commitment, proof, versionedHash }] = JSON.parse(await shown(page));
  // viem leaves each element's first byte empty, and ends the data with 0x80.
  const blob = "0x00676d80".padEnd(2 + 2 * 131_072, "0");
  expect((await loadKZG(0)).verifyBlobKZGProof(blob, commitment, proof)).toBe(true);
  expect(versionedHash).toBe(`0x01${hash("sha256", Buffer.from(commitment.slice(2), "hex")).slice(2)}`);
});
