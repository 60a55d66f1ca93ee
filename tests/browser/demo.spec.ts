// The benchmark page's runs, when every file arrives.

import { expect } from "@playwright/test";
import { chromiumLaunchOptions, WIDE_CHROMIUM } from "../../tooling/browsers.ts";
import { SUBJECTS } from "../../web-demo/src/catalog.ts";
import { full } from "../support/environment.ts";
import {
  button,
  corruptScalars,
  exportsOf,
  fullTest,
  noticesIn,
  PATH,
  patiently,
  reportOf,
  sizesOf,
  TINY,
  test,
  widthOf,
} from "./demo-site.ts";

/** Runs in the page: each reading of a peer's clock is two seconds after the last. */
function slowPeers() {
  const clock = "{ let now = 0; performance.now = () => (now += 2000); }";
  window.Blob = class extends Blob {
    constructor(parts, options) {
      const isPeer =
        options?.type === "text/javascript" && /Racing/.test(document.getElementById("progress").textContent);
      super(isPeer ? [clock, ...parts] : parts, options);
    }
  };
}

for (const [hostName, mode, why] of [
  ["isolated", "shared", "all threads share one memory"],
  ["plain", "sharded", "The page is not isolated"],
]) {
  test.describe(`on the ${hostName} host`, () => {
    test.use({ hostName });
    const [ifIsolated, ifPlain] = hostName === "isolated" ? [test, fullTest] : [fullTest, test];

    ifIsolated(
      "a run is checked, charted, raced and exported, from the page's own files",
      async ({ page, site }) => {
        const sizes = full ? [8, 10, 12, 14, 16] : [8, 9];
        const [curve, peer] = full ? ["bls12-377", "arkworks"] : ["bls12-381", "montgomery"];
        const requests = [];
        page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
        await site.open(`curve=${curve}&sizes=${sizes}&peers=${peer}`);
        await patiently(page.locator("#device")).toContainText(why);
        expect(site.requests.join()).not.toMatch(/arkworks|montgomery|charts|groth16|zkey/);
        await expect(page.locator(".quoted")).toHaveCount(full ? 1 : 0);

        await button(page, full ? "Run quick benchmark" : "Run benchmark").tap();
        const report = await reportOf(page);
        expect(report).toMatchObject({ status: "complete", info: { curve, mode, threads: 2 } });
        expect(sizesOf(report.results)).toEqual(sizes);
        // On a slow machine the peer's time limit skips the largest sizes.
        expect(sizesOf([...report.peers, ...report.skipped])).toEqual(sizes);
        expect(report.scaling).toMatchObject([{ threads: 1, n: 2 ** sizes.at(-1) }]);
        for (const row of [...report.results, ...report.scaling, ...report.peers]) {
          expect(row).toMatchObject({ curve, group: "g1", verified: true });
          expect(row.ms).toBeGreaterThan(0);
        }
        const { ms, warmMs, phases } = report.results.at(-1);
        const [below, above] = [warmMs.filter((time) => time < ms), warmMs.filter((time) => time > ms)];
        expect(Math.max(below.length, above.length)).toBeLessThanOrEqual(warmMs.length / 2);
        expect(phases.length).toBeGreaterThan(0);

        const headline = page.getByRole("region", { name: `points on ${curve} G1` });
        const shown = await headline.locator("strong").textContent();
        expect(Math.abs(Number(shown.replace(/[^\d.]/g, "")) - ms)).toBeLessThanOrEqual(0.501);
        await expect(headline).toContainText(
          full ? /than arkworks.*Quoted.*Galaxy A13.*509\sms.*2,309\sms/s : `than ${peer}`,
        );
        await expect(page.locator("#charts").getByRole("img")).toHaveCount(3);
        expect(await widthOf(page)).toBe(360);
        const isOwn = (line) =>
          [`${site.origin}${PATH}`, `blob:${site.origin}`].some((url) => line.startsWith(`GET ${url}`));
        expect(requests.filter((line) => !isOwn(line))).toEqual([]);
        expect(site.requests.filter((path) => path.includes(".fma."))).toHaveLength(1);

        const { markdown, json } = await exportsOf(page);
        const cells = await page.getByRole("row", { name: "2⁸" }).first().locator("*").allTextContents();
        expect(cells).toHaveLength(6);
        expect(markdown).toContain(`| ${cells.join(" | ")} |`);
        expect(json).toEqual(report);
      },
    );

    ifPlain("Stop, tapped twice, ends every worker and keeps what was measured", async ({ page, site }) => {
      await site.open("run=quick&sizes=8,20&peers=&scaling=off");
      await patiently(page.locator("#progress-detail")).toContainText("2²⁰ points");
      await expect(button(page, "Stop")).toBeFocused();
      const { x, y } = await button(page, "Stop").boundingBox();
      // The second tap lands on the start button, the moment that it is back.
      await page.evaluate(() => {
        const start = document.getElementById("start");
        const observer = new MutationObserver(() => start.hidden || (observer.disconnect() ?? start.click()));
        observer.observe(start, { attributeFilter: ["hidden"] });
      });
      await page.touchscreen.tap(x + 20, y + 20);
      await patiently(button(page, "Run benchmark")).toBeEnabled();
      expect(await reportOf(page)).toMatchObject({ status: "stopped", results: [{ n: 256 }], skipped: [] });
      await expect(page.locator("#headline")).toContainText("Stopped early");
      await expect(page.locator("#headline")).toBeFocused();
      await patiently.poll(() => page.workers().length).toBe(0);
    });

    ifPlain("one wrong sum among right ones is a failure, with no time", async ({ page, site }) => {
      // The scalars go to a worker for the known answer, then for the cold call, then for the first warm one.
      await page.addInitScript(corruptScalars, { n: 512, occurrence: 3 });
      const report = await site.run("run=quick&sizes=8,9&threads=1&peers=");
      expect(report.status).toBe("failed");
      expect(report.results).toMatchObject([{ verified: true }, { n: 512, verified: false, ms: null }]);
      expect(report.results[1]).not.toHaveProperty("coldMs");
      expect(report.recheck).toEqual([]);
      await expect(page.locator("#headline")).toContainText("Wrong result");
      await expect(page.locator("#headline")).not.toContainText(/\d\sms/);
      await expect(page.getByRole("row", { name: "2⁹" }).first()).toHaveText("2⁹Failed: wrong result");
    });
  });
}

test("a link's text stays text, and options explain what they replace and reach the engine", async ({
  page,
  site,
}) => {
  const markup = '<img src=x onerror="document.title=1">';
  await site.open(
    `${TINY}&accumulator=EDWARDS&table=17&${new URLSearchParams({ curve: markup, run: markup })}`,
  );
  await expect(page.locator("#link-problems p")).toContainText([
    `curve “${markup}”`,
    "table “17”",
    `run “${markup}”`,
  ]);
  await expect(page.locator("main img")).toHaveCount(0);

  // The page moves when the device's panel fills, and a tap at that moment misses.
  await patiently(page.locator("#device")).toHaveAttribute("aria-busy", "false");
  await expect(async () => {
    await page.getByText("Options", { exact: true }).tap();
    await expect(page.getByLabel("Curve", { exact: true })).toBeVisible({ timeout: 2000 });
  }).toPass();
  const choose = (label, value) => page.getByLabel(label, { exact: true }).selectOption(value);
  const problems = page.locator("#option-problems");
  await choose("Curve", "bn254");
  await expect(problems).toHaveText("BN254 G1 has no Edwards form, so the accumulator is now Auto.");
  await expect(page.getByLabel("Accumulator")).toHaveValue("auto");
  await page.getByLabel("256").tap();
  await expect(problems).toHaveText("A run needs a size, so the last one stays.");
  await expect(problems).toBeInViewport();

  const chosen = { Group: "g2", Scalars: "witness", Backend: "simd", Mode: "sharded", Accumulator: "xyzz" };
  for (const [label, value] of Object.entries({ ...chosen, Threads: "3", "Table budget": "16" }))
    await choose(label, value);
  await expect(problems).toBeEmpty();
  const report = await site.run(`run=quick&${new URL(page.url()).searchParams}`);
  expect(report.settings.scalars).toBe("witness");
  expect(report.results).toMatchObject([
    { curve: "bn254", group: "g2", backend: "simd", mode: "sharded", threads: 3, verified: true },
  ]);
  expect(report.results[0].plan.accumulator).toBe("xyzz");
  expect(report.results[0].plan.method).not.toBe("none");
  await expect(page.locator("#headline")).toContainText("with a table");
});

test("a slow peer runs its first size, and the skip and the caveat are shown and exported", async ({
  page,
  site,
}) => {
  await page.addInitScript(slowPeers);
  const report = await site.run(
    "run=quick&curve=bls12-381&peers=montgomery&sizes=8,9&peerLimit=1&scaling=off",
  );
  const caveat = "Called once, so this is a cold time.";
  expect(report.peers).toMatchObject([{ n: 256, ms: 2000, verified: true, caveats: [caveat] }]);
  const skip = "Skipped montgomery at 2⁹ points. It would take about 4 s. The peer limit is 1 s.";
  await expect(page.locator("#headline")).toContainText(skip);
  await expect(page.locator("#tables")).toContainText(caveat);
  const { markdown, json } = await exportsOf(page);
  expect(markdown).toContain(`> ${skip}`);
  expect(markdown).toContain(`- 2⁸: ${caveat}`);
  expect(noticesIn(json)).toContain(skip);
});

fullTest(
  "a table that is not built is not claimed, and a size that does not fit is skipped",
  async ({ page, site }) => {
    const report = await site.run("run=quick&sizes=16,18&table=16&peers=&scaling=off");
    expect(report).toMatchObject({ status: "complete", results: [{ n: 2 ** 16, plan: { method: "none" } }] });
    expect(report.skipped).toMatchObject([
      { n: 2 ** 18, reason: expect.stringMatching(/over the limit of 16\sMiB/) },
    ]);
    await expect(page.locator("#headline")).toContainText(
      /No table was built.*Skipped msm-wasm at 2¹⁸ points/s,
    );
    await expect(page.locator("#headline")).not.toContainText("with a table");
  },
);

test("a blob is committed to, verified and exported", async ({ page, site }) => {
  const { status, blob } = await site.run("run=blob");
  expect({ status, backend: blob.backend }).toEqual({ status: "complete", backend: "fma" });
  for (const ms of [blob.loadMs, ...Object.values(blob.first), ...Object.values(blob.warm)])
    expect(ms).toBeGreaterThan(0);
  await expect(page.locator("#headline")).toContainText(
    /KZG commitment.*Verified.*Commitment\d.*Proof\d.*Check\d/s,
  );
  const cells = await page.getByRole("row", { name: /^Warm/ }).locator("*").allTextContents();
  expect((await exportsOf(page)).markdown).toContain(`| ${cells.join(" | ")} |`);
});

fullTest(
  "a browser with wide arithmetic has that backend in its comparison",
  async ({ playwright, site }) => {
    const { executablePath, args } = chromiumLaunchOptions();
    await using browser = await playwright.chromium.launch({
      executablePath,
      args: [...args, WIDE_CHROMIUM],
    });
    const page = await browser.newPage();
    await page.goto(`${site.origin}${PATH}?run=compare&curve=bn254&sizes=8&mode=shared&scaling=off`);
    const { results } = await reportOf(page);
    expect(results.filter(({ backend }) => backend === "wide")).toMatchObject(
      Array(2).fill({ verified: true }),
    );
  },
);

fullTest("both peers agree on BLS12-381", async ({ site }) => {
  const report = await site.run("run=quick&curve=bls12-381&sizes=8&scaling=off&peers=arkworks,montgomery");
  expect(report.peers).toMatchObject([
    { implementation: "arkworks", verified: true },
    { implementation: "montgomery", verified: true },
  ]);
});

for (const { curve, group } of full ? SUBJECTS : []) {
  test(`msm-wasm and arkworks agree on ${curve} ${group}`, async ({ site }) => {
    const report = await site.run(`run=quick&curve=${curve}&group=${group}&sizes=8&scaling=off`);
    expect([...report.results, ...report.peers]).toMatchObject(
      Array(2).fill({ curve, group, verified: true }),
    );
  });
}

fullTest("the comparison forces every backend and accumulator, and judges auto", async ({ page, site }) => {
  const { results, scaling, verdict } = await site.run("run=compare&sizes=8");
  expect(results.slice(1).map(({ backend, plan }) => `${backend} ${plan.accumulator}`)).toEqual(
    ["fma", "simd", "portable"].flatMap((name) => [`${name} edwards`, `${name} affine`, `${name} xyzz`]),
  );
  expect(scaling).toMatchObject(["fma", "simd", "portable"].map((backend) => ({ backend, threads: 1 })));
  const answer = verdict.autoIsFastest ? "Yes" : "No";
  await expect(page.locator("#headline strong")).toHaveText(verdict.conclusive ? answer : "Could not tell");
  await expect(page.locator("#headline")).toContainText("Auto chose");
});

test("a run holds the screen awake, and warns of a hidden tab and of drift", async ({ page, site }) => {
  await page.addInitScript(() => {
    window.locks = [];
    navigator.wakeLock.request = async (type) => {
      locks.push(type);
      return { release: () => locks.push("released") };
    };
    // In the last measurement, the tab is hidden and every call seems to take a minute.
    const now = performance.now.bind(performance);
    let delay = 0;
    performance.now = () => {
      if (!/for drift.*call/s.test(document.getElementById("progress").textContent)) return now();
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange"));
      delay += 60_000;
      return now() + delay;
    };
  });
  await site.run(`run=quick&${TINY}`);
  await expect(page.locator("#notices p")).toContainText(["tab was hidden", "may have heated up"]);
  expect(await page.evaluate(() => locks)).toEqual(["screen", "released"]);
});
