import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { packKey } from "msm-wasm/groth16";
import { full } from "../support/environment.ts";
import { button, exportsOf, fullTest, patiently, reportOf, sample, test, widthOf } from "./demo-site.ts";

const pick = (page, role, file) => page.getByLabel(new RegExp(`^${role}`)).setInputFiles(file);
const named = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });

async function drop(page, names) {
  await patiently(page.locator("#proof-plan")).not.toBeEmpty();
  const files = names.map((name) => [name, [...readFileSync(sample(name))]]);
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

async function prove(page) {
  await button(page, "Make a proof").tap();
  return reportOf(page);
}

for (const [hostName, mode, define] of [
  ["isolated", "shared", test],
  ["plain", "sharded", fullTest],
]) {
  test.describe(() => {
    test.use({ hostName });

    define(`${hostName}: the built-in circuit is proved, shown and exported`, async ({ page, site }) => {
      const report = await site.run("run=proof");
      expect(report).toMatchObject({
        kind: "proof",
        status: "complete",
        info: { curve: "bn254", mode, circuit: "optimized" },
        results: [],
      });
      const { proof } = report;
      expect(proof).toMatchObject({ circuit: "built-in", verified: true, domainSize: full ? 2 ** 14 : 16 });
      expect(Object.keys(proof.warm.phases)).toEqual(["witness", "ntt", "msm", "check"]);
      for (const figure of [proof.loadMs, proof.first.ms, proof.warm.ms, proof.memoryBytes])
        expect(figure).toBeGreaterThan(0);
      await expect(page.locator("#headline")).toContainText(
        /Verified.*Loading\d.*First proof\d.*Warm proof\d.*Memory\d.*Witness.*NTT.*MSM.*Check/s,
      );
      const steps = page.locator(".timeline li");
      await expect(steps).toHaveText([/^Download\d/, /^Loading\d/, /^Witness\d/, /^Proof\d/]);
      const starts = await steps
        .locator(".bar")
        .evaluateAll((bars) => bars.map(({ offsetLeft }) => offsetLeft));
      expect(starts).toEqual(starts.toSorted((a, b) => a - b));
      expect(starts.at(-1)).toBeGreaterThan(starts[0]);
      expect(site.requests.join()).toMatch(/circuit-.{8}\.pack/);
      expect(await widthOf(page)).toBe(360);
      expect(site.requests.filter((path) => /\.(fma|simd|portable)\./.test(path))).toEqual([
        expect.stringContaining("bn254"),
      ]);

      const { markdown, json } = await exportsOf(page);
      const cells = await page.getByRole("row", { name: /^Warm/ }).locator("*").allTextContents();
      expect(markdown).toContain(`| ${cells.join(" | ")} |`);
      expect(markdown).toMatch(/Loading took .* and verified\..* of wasm memory/);
      expect(json).toEqual(report);
    });
  });
}

test("the visitor's files are proved without leaving, and a wrong one gets the library's message", async ({
  page,
  site,
}) => {
  const sent = [];
  page.context().on("request", (request) => request.method() === "GET" || sent.push(request.url()));
  await site.open("curve=bn254");
  await drop(page, ["adult.wasm"]);
  await expect(page.locator("#proof-plan")).toHaveText("Add the key.");
  await expect(button(page, "Make a proof")).toBeDisabled();

  await pick(page, "Key", sample("adult.wtns"));
  await pick(page, "Input", sample("adult.json"));
  const failed = await prove(page);
  expect(failed).toMatchObject({ status: "failed", error: expect.stringMatching(/wtns|witness/) });
  await expect(page.locator("#headline")).toContainText(failed.error);

  await drop(page, ["adult.zkey", "adult.wtns"]);
  await expect(page.locator("#proof-plan")).toHaveText("Your key, with your witness.");
  const report = await prove(page);
  expect(report).toMatchObject({ status: "complete", proof: { circuit: "own", verified: true, nPublic: 1 } });
  expect(JSON.stringify(report)).not.toContain("adult");
  expect(site.requests.join()).not.toMatch(/zkey|pack|adult|notes/);
  expect(sent).toEqual([]);
});

test("a dropped folder gives up its input, or the page asks, and a packed key needs no circuit beside it", async ({
  page,
  site,
}, { outputDir: folder }) => {
  const put = (name, content) => writeFileSync(join(folder, name), content);
  mkdirSync(join(folder, "adult_js"), { recursive: true });
  cpSync(sample("adult.wasm"), join(folder, "adult_js", "adult.wasm"));
  for (const name of ["adult.zkey", "adult.json"]) cpSync(sample(name), join(folder, name));
  put("verification_key.json", '{\n "protocol": "groth16",\n "curve": "bn128"\n}');
  put("proof.json", '{ "pi_a": [] }');
  put("public.json", '[ "2026" ]');
  put("README.md", "A circuit");

  await site.open("curve=bn254");
  await patiently(page.locator("#proof-plan")).not.toBeEmpty();
  const devtools = await page.context().newCDPSession(page);
  async function dropFolder() {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await devtools.send("Input.dispatchDragEvent", { type, x: 50, y: 50, data });
  }
  await dropFolder();
  await expect(page.locator("#proof-plan")).toHaveText("Your key, with your circuit and input.");
  await expect(page.locator("#input-name")).toHaveText("adult.json");

  put("other.json", '{ "year": 2026, "birthYear": 1970 }');
  await dropFolder();
  await expect(page.locator("#file-doubts")).toContainText("could be the input: adult.json, other.json.");
  await expect(button(page, "Make a proof")).toBeDisabled();

  await button(page, "Use the built-in circuit").tap();
  const packed = await buffer(await packKey(sample("adult.zkey"), { circuit: sample("adult.wasm") }));
  await pick(page, "Key", named("adult.pack", packed));
  await pick(page, "Input", sample("adult.json"));
  expect(await prove(page)).toMatchObject({
    info: { circuit: "optimized" },
    proof: { circuit: "own", verified: true },
  });
});

fullTest("an input that is broken or untrue is refused without being quoted", async ({ page, site }) => {
  await site.open();
  await drop(page, ["adult.zkey", "adult.wasm", "adult.json"]);
  expect(await prove(page)).toMatchObject({ status: "complete", proof: { circuit: "own" } });
  for (const [text, cause] of [
    ['{ "year": 2026, "birthYear": x2019 }', "not valid JSON"],
    ['{ "year": 2026, "birthYear": 2019 }', "Adult"],
  ]) {
    await pick(page, "Input", named("input.json", text));
    const report = await prove(page);
    expect(report.status).toBe("failed");
    expect(report.notices).toMatchObject([
      { text: expect.stringContaining("input"), details: expect.stringContaining(cause) },
    ]);
    expect(JSON.stringify(report.notices)).not.toContain("2019");
  }
  await button(page, "Use the built-in circuit").tap();
  await expect(page.locator("#proof-plan")).toContainText("The built-in circuit");
});

test("Stop ends a proof and its workers, and keeps the first time", async ({ page, site }) => {
  await page.addInitScript(() => {
    const stopWhenWarm = () =>
      /Warm proof 1/.test(document.getElementById("progress-detail")?.textContent) &&
      document.getElementById("stop").click();
    new MutationObserver(stopWhenWarm).observe(document, { childList: true, subtree: true });
  });
  const { status, proof } = await site.run("run=proof");
  expect(status).toBe("stopped");
  expect(proof.first.ms).toBeGreaterThan(0);
  expect(proof).not.toHaveProperty("warm");
  await patiently.poll(() => page.workers().length).toBe(0);
});
