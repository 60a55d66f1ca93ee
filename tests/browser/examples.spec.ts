import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { cliPath } from "../cli/path.ts";
import { blobCases } from "../files/blobs.ts";
import { kzgText, le, point, range } from "../files/samples.ts";
import { hex } from "../msm/oracle/encode.ts";
import { ceremony, circuit, makeKey, terminateSnarkjs, verify } from "../snarkjs/circuit.ts";
import { root, vectorPath, vectors } from "../support/environment.ts";
import { serve } from "../support/server.ts";

const upload = (name, bytes) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
const FINISHED = /^(The proof|0x|Failed)/;

async function outcome(page) {
  return page.getByRole("status").filter({ hasText: FINISHED }).textContent();
}

test.afterAll(terminateSnarkjs);

for (const [curve, isolated] of [
  ["bn254", true],
  ["bls12-381", false],
]) {
  test(`the snarkjs page proves on ${curve}, ${isolated ? "with" : "without"} shared memory`, async ({
    page,
  }) => {
    const { r1cs, witness } = circuit(curve);
    const zkey = await makeKey("groth16", r1cs, await ceremony(curve, 3));
    await using server = await serve({ folders: { "/": root }, isolated });
    await page.goto(`${server.origin}/examples/snarkjs-page/`);
    await page.getByLabel("Proving key").setInputFiles(upload("circuit.zkey", zkey));
    await page.getByLabel("Witness").setInputFiles(upload("witness.wtns", witness));
    await page.getByRole("button", { name: "Prove" }).click();
    expect(await outcome(page)).toBe("The proof is valid; msm-wasm served 5 MSMs.");
    expect(await verify(zkey, JSON.parse(await page.locator("pre").textContent()))).toBe(true);
    const build = new RegExp(`/${curve}\\.\\w+\\.${isolated ? "shared" : "unshared"}\\.wasm$`);
    expect(server.requests.filter((path) => path.endsWith(".wasm"))).toEqual([expect.stringMatching(build)]);
  });
}

/** Makes the table as examples/README.md says, and commits to the blob on two visits. */
async function expectCachedCommitment(page, setup, { blob, commitment }) {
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
  for (const _visit of range(2)) {
    await page.goto(`${server.origin}/examples/kzg-page/`);
    await page.getByLabel("Blob").setInputFiles(upload("blob.bin", blob));
    expect(await outcome(page)).toBe(`0x${commitment}`);
    expect(server.requests.filter((path) => path.endsWith(".table"))).toHaveLength(1);
  }
}

test("the KZG page commits, and downloads its table once", async ({ page }) => {
  const blob = Buffer.concat([0, 1, 0, 0, 0, 0, 0, 2].map((value) => le(value, 32).reverse()));
  const commitment = hex(point("bls12-381/g1", "zcash-compressed", 14 + 2 * 17));
  await expectCachedCommitment(page, kzgText, { blob, commitment });
});

test("the KZG page gives Ethereum's commitment", async ({ page }) => {
  test.skip(!vectors, "MSM_VECTORS is not set");
  await expectCachedCommitment(
    page,
    readFileSync(vectorPath("kzg4844", "trusted_setup.txt")),
    blobCases()[3],
  );
});
