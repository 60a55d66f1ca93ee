import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "@playwright/test";
import { buildSite } from "../../web-demo/build.ts";
import { licensePlugins } from "../../web-demo/licenses.ts";
import { root } from "../support/environment.ts";
import { serve } from "../support/server.ts";

const PATH = "/some/sub-path/";
/** Settings for a run that ends almost at once. */
const TINY = "sizes=8&scaling=off&peers=";

const hosts = {};
test.beforeAll(async () => {
  const folders = { [PATH]: await buildSite(join(root, "build", "demo-test")) };
  hosts.isolated = await serve({ folders, isolated: true });
  hosts.plain = await serve({ folders });
});
test.afterAll(() => Promise.all(Object.values(hosts).map((host) => host.close())));

test.use({ viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true, actionTimeout: 240_000 });

let pageErrors;
test.beforeEach(({ page }) => {
  pageErrors = [];
  page.on("pageerror", (error) => pageErrors.push(error.message));
  page.on("console", (message) => message.type() === "error" && pageErrors.push(message.text()));
});
test.afterEach(() => expect(pageErrors).toEqual([]));

const patiently = expect.configure({ timeout: 120_000 });
const open = (page, query = "", host = hosts.isolated) => page.goto(`${host.origin}${PATH}?${query}`);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const reportOf = async (page) => JSON.parse(await page.locator("#report[data-done]").textContent());
const sizesOf = (rows) => rows.map(({ n }) => Math.log2(n));

async function run(page, query, host?) {
  await open(page, query, host);
  return reportOf(page);
}

for (const [hostName, mode, why] of [
  ["isolated", "shared", "all threads share one memory"],
  ["plain", "sharded", "The page is not isolated"],
]) {
  test.describe(`on the ${hostName} host`, () => {
    test("a quick run is checked, charted and raced, from the page's own files", async ({ page }) => {
      const host = hosts[hostName];
      const requests = [];
      page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
      await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
      host.requests.length = 0;
      await open(page, "", host);
      await patiently(page.locator("#device")).toContainText(why);
      expect(host.requests.join()).not.toMatch(/arkworks|montgomery|charts/);

      await button(page, "Run quick benchmark").tap();
      const report = await reportOf(page);
      expect(report).toMatchObject({ status: "complete", info: { curve: "bls12-377", mode, threads: 2 } });
      expect(sizesOf(report.results)).toEqual([8, 10, 12, 14, 16]);
      // On a slow machine the peer's time limit skips the largest sizes.
      expect(sizesOf([...report.peers, ...report.skipped])).toEqual([8, 10, 12, 14, 16]);
      expect(report.scaling).toMatchObject([{ threads: 1, n: 65536 }]);
      for (const row of [...report.results, ...report.scaling, ...report.peers]) {
        expect(row).toMatchObject({ curve: "bls12-377", group: "g1", verified: true });
        expect(row.ms).toBeGreaterThan(0);
      }
      const { ms, warmMs, phases } = report.results[4];
      const [below, above] = [warmMs.filter((time) => time < ms), warmMs.filter((time) => time > ms)];
      expect(Math.max(below.length, above.length)).toBeLessThanOrEqual(warmMs.length / 2);
      expect(phases).toHaveLength(mode === "shared" ? 1 : 2);

      const headline = page.getByRole("region", { name: "2¹⁶ points on BLS12-377 G1" });
      const shown = await headline.locator("strong").textContent();
      expect(Math.abs(Number(shown.replace(/[^\d.]/g, "")) - ms)).toBeLessThanOrEqual(0.501);
      await expect(headline).toContainText(/than arkworks.*Quoted.*Galaxy A13.*509\sms.*2,309\sms/s);
      await expect(page.locator("#charts").getByRole("img")).toHaveCount(3);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      expect(host.requests.join()).toContain("arkworks");
      expect(requests.filter((line) => !line.startsWith(`GET ${host.origin}${PATH}`))).toEqual([]);
    });

    test("Stop ends every worker and keeps what was measured, and the next run works", async ({ page }) => {
      await open(page, "run=quick&sizes=8,20&peers=&scaling=off", hosts[hostName]);
      await patiently(page.locator("#progress-detail")).toContainText("2²⁰ points");
      await expect(button(page, "Stop")).toBeFocused();
      await page.keyboard.press("Enter");
      expect(await reportOf(page)).toMatchObject({ status: "stopped", results: [{ n: 256 }], skipped: [] });
      await expect(page.locator("#headline")).toContainText("Stopped early");
      await expect(page.locator("#headline")).toBeFocused();
      await patiently.poll(() => page.workers().length).toBe(0);

      await page.getByText("Options", { exact: true }).tap();
      await page.getByLabel("1,048,576").uncheck();
      await button(page, "Run benchmark").tap();
      expect(await reportOf(page)).toMatchObject({ status: "complete", results: [{ n: 256 }] });
    });

    test("one wrong sum among right ones is a failure, with no time", async ({ page }) => {
      // The scalars go to a worker for the known answer, then for the cold call, then for the first warm one.
      await page.addInitScript(corruptScalars, { n: 512, occurrence: 3 });
      const report = await run(page, "run=quick&sizes=8,9&threads=1&peers=", hosts[hostName]);
      expect(report.status).toBe("failed");
      expect(report.results).toMatchObject([{ verified: true }, { n: 512, verified: false, ms: null }]);
      expect(report.results[1]).not.toHaveProperty("coldMs");
      expect(report.recheck).toEqual([]);
      await expect(page.locator("#headline")).toContainText("Wrong result");
      await expect(page.locator("#headline")).not.toContainText(/\d\sms/);
      await expect(page.getByRole("row", { name: "2⁹" }).first()).toHaveText("2⁹Failed: wrong result");
    });

    test("the report is copied as Markdown and saved as JSON", async ({ page, context }) => {
      await context.grantPermissions(["clipboard-read", "clipboard-write"]);
      const report = await run(page, `run=quick&${TINY}`, hosts[hostName]);
      await button(page, "Copy Markdown").tap();
      await expect(page.locator("#export-status")).toHaveText("Copied as Markdown.");
      const cells = await page.getByRole("row", { name: "2⁸" }).first().locator("*").allTextContents();
      expect(cells).toHaveLength(6);
      expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`| ${cells.join(" | ")} |`);

      const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save JSON").tap()]);
      expect(JSON.parse(readFileSync(await download.path(), "utf8"))).toEqual(report);
    });
  });
}

/** Runs in the page: flips one bit of `n` scalars on their way to a worker, on that occurrence alone. */
function corruptScalars({ n, occurrence }) {
  let seen = 0;
  function visit(value) {
    if (value instanceof Uint8Array) {
      if (value.length === 32 * n && ++seen === occurrence) value[0] ^= 1;
    } else if (value && typeof value === "object") Object.values(value).forEach(visit);
  }
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, ...rest) {
    visit(message);
    post.call(this, message, ...rest);
  };
}

test("text from the URL stays text, and the rest of the link still applies", async ({ page }) => {
  const markup = '<img src=x onerror="document.title=1">';
  const query = new URLSearchParams({ curve: markup, run: markup, sizes: "8,21", group: "G2" });
  await open(page, query.toString());
  const problems = page.locator("#link-problems p");
  await expect(problems).toContainText([`curve “${markup}”`, "sizes “8,21”", `run “${markup}”`]);
  await expect(page.locator("main img")).toHaveCount(0);
  await expect(page.locator("#options-digest")).toHaveText("BLS12-377 G2, 2⁸ to 2¹⁶ points");
});

test("options live in the URL and reach the engine", async ({ page }) => {
  await open(page, `${TINY}&accumulator=edwards`);
  await page.getByText("Options", { exact: true }).tap();
  const chosen = { Curve: "bn254", Group: "g2", Scalars: "witness", Backend: "simd", Mode: "sharded" };
  for (const [label, value] of Object.entries({ ...chosen, Threads: "3", "Table budget": "16" })) {
    await page.getByLabel(label, { exact: true }).selectOption(value);
  }
  await expect(page.getByLabel("Accumulator")).toHaveValue("auto");
  await page.getByLabel("Accumulator").selectOption("xyzz");

  const report = await run(page, `run=quick&${new URL(page.url()).searchParams}`);
  expect(report.settings.scalars).toBe("witness");
  expect(report.results).toMatchObject([
    { curve: "bn254", group: "g2", backend: "simd", mode: "sharded", threads: 3, verified: true },
  ]);
  expect(report.results[0].plan.accumulator).toBe("xyzz");
  expect(report.results[0].plan.method).not.toBe("none");
});

test("a size that does not fit, or would take a peer too long, is skipped with the reason", async ({
  page,
}) => {
  const report = await run(page, "run=quick&sizes=8,18&table=16&peerLimit=1&scaling=off");
  expect(report).toMatchObject({ status: "complete", results: [{ n: 256 }] });
  expect(report.skipped[0]).toMatchObject({
    n: 2 ** 18,
    reason: expect.stringMatching(/over the limit of 16\sMiB/),
  });
  await expect(page.getByRole("row", { name: "2¹⁸" }).first()).toContainText(report.skipped[0].reason);
  expect(report.skipped[1]).toMatchObject({ list: "peers", reason: expect.stringContaining("limit is 1 s") });
});

test("an engine that cannot start ends the run with its reason", async ({ page }) => {
  const report = await run(page, "run=quick&mode=shared", hosts.plain);
  expect(report).toMatchObject({ status: "failed", info: null, results: [] });
  await expect(page.locator("#notices")).toContainText("Cross-Origin-Opener-Policy");
});

test("both peers agree on BLS12-381", async ({ page }) => {
  const report = await run(page, "run=quick&curve=bls12-381&sizes=8&scaling=off&peers=arkworks,montgomery");
  expect(report.peers).toMatchObject([
    { implementation: "arkworks", verified: true },
    { implementation: "montgomery", verified: true },
  ]);
});

test("the comparison forces every backend and accumulator, and judges auto", async ({ page }) => {
  const { results, verdict } = await run(page, "run=compare&sizes=8");
  expect(results.slice(1).map(({ backend, plan }) => `${backend} ${plan.accumulator}`)).toEqual(
    ["fma", "simd", "portable"].flatMap((name) => [`${name} edwards`, `${name} affine`, `${name} xyzz`]),
  );
  await expect(page.locator("#headline strong")).toHaveText(verdict.autoIsFastest ? "Yes" : "No");
  await expect(page.locator("#headline")).toContainText("Auto chose FMA");
});

test("the reload loop survives a page load that dies, and then ends", async ({ page }) => {
  await page.addInitScript(() => {
    sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
    if (sessionStorage.loads === "2") Worker.prototype.postMessage = () => location.reload();
  });
  const report = await run(page, "run=reload&reloads=3&sizes=8");
  expect(report.results).toMatchObject([1, 3].map((pageLoad) => ({ pageLoad, verified: true })));
  expect(report.skipped).toMatchObject([{ pageLoad: 2, reason: expect.stringContaining("ended before") }]);
  await expect(page.locator("#headline strong")).toHaveText("2 of 3");
  expect(await page.evaluate(() => ({ ...sessionStorage }))).toEqual({ loads: "3" });
});

test("a run holds the screen awake, and warns of a hidden tab and of drift", async ({ page }) => {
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
  await run(page, `run=quick&${TINY}`);
  await expect(page.locator("#notices p")).toContainText(["tab was hidden", "may have heated up"]);
  expect(await page.evaluate(() => locks)).toEqual(["screen", "released"]);
});

test("the site names its packages' licences, and its build refuses GPL code", async ({ request }) => {
  const licenses = await (await request.get(`${hosts.plain.origin}${PATH}licenses.txt`)).text();
  expect(licenses).toMatch(/^chart\.js \S+ \(MIT\)$/m);
  expect(licenses).toMatch(/^montgomery \S+ \(Apache-2\.0\)$/m);
  const moduleIds = [join(root, "node_modules/ffjavascript/main.js")];
  expect(() => licensePlugins().collect.renderChunk("", { moduleIds })).toThrow(/ffjavascript.*GPL/);
});

test.describe("the server", () => {
  test.use({ ignoreHTTPSErrors: true });

  for (const [flags, address, hasQrCode] of [
    [[], /http:\/\/localhost:\d+\//, false],
    [["--lan", "127.0.0.1"], /https:\/\/127\.0\.0\.1:\d+\//, true],
  ]) {
    test(`gives an isolated page with flags [${flags}]`, async ({ page }) => {
      const server = spawn(process.execPath, [join(root, "web-demo/serve.ts"), "--port", "0", ...flags]);
      try {
        let output = "";
        for await (const chunk of server.stdout.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
          output += stripVTControlCharacters(chunk);
          if (/--lan\n|continue\.\n/.test(output)) break;
        }
        expect(output).toMatch(address);
        expect(output.includes("█")).toBe(hasQrCode);
        await page.goto(`${address.exec(output)[0]}?run=quick&${TINY}&threads=2`);
        expect(await reportOf(page)).toMatchObject({ status: "complete", info: { mode: "shared" } });
      } finally {
        server.kill();
      }
    });
  }
});
