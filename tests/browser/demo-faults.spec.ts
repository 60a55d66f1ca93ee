// What a visitor meets when the network, a link or a run goes wrong.

import { expect } from "@playwright/test";
import {
  button,
  corruptScalars,
  exportsOf,
  noticesIn,
  patiently,
  reportOf,
  TINY,
  test,
  widthOf,
} from "./demo-site.ts";

const LOOP = "run=reload&curve=bn254&sizes=8&threads=1&reloads=3";
const silence = () => {};

async function runAgain(page, name = "Run benchmark") {
  await button(page, name).tap();
  return reportOf(page);
}

for (const [fault, answer] of Object.entries({
  missing: (_request, response) => response.writeHead(404).end(),
  stalled: silence,
})) {
  test(`the page says so while its script is ${fault}`, async ({ page, site }) => {
    site.routes[site.asset("index.js").path] = answer;
    await site.open("", { waitUntil: "commit" });
    await patiently(page.getByText("has not finished loading")).toBeVisible();
  });
}

test("a stalled script is told of within seconds, can be stopped, and is fetched again", async ({
  page,
  site,
}) => {
  const { path } = site.asset("groth16.js");
  site.routes[path] = silence;
  await site.open("run=proof");
  // The download itself would give up later, and take this notice away.
  await patiently(page.locator("#stall")).toHaveText(/still waiting for groth16\.js/);
  await button(page, "Stop").tap();
  expect(await reportOf(page)).toMatchObject({ status: "stopped" });
  await expect(page.locator("#stall")).toBeEmpty();

  delete site.routes[path];
  expect(await runAgain(page, "Make a proof")).toMatchObject({
    status: "complete",
    proof: { verified: true },
  });
  await expect(page.getByText("has not finished loading")).toHaveCount(0);
});

test("a stalled file is told of within seconds, and the run goes on when it does", async ({ page, site }) => {
  const { path, bytes } = site.asset("circuit.pack");
  const begun = Promise.withResolvers();
  site.routes[path] = (_request, response) =>
    response.write(bytes.subarray(0, 9), () => begun.resolve(response));
  await site.open("run=proof");
  await patiently(page.locator("#stall")).toHaveText(/still waiting for circuit\.pack/);
  await expect(button(page, "Stop")).toBeVisible();
  (await begun.promise).end(bytes.subarray(9));
  expect(await reportOf(page)).toMatchObject({ status: "complete" });
});

test("files that come cut short with status 200 are fetched again, whatever the browser has cached", async ({
  page,
  site,
}) => {
  const names = ["circuit.pack", "groth16.js", "worker.js"];
  const serveOnly = (name, share) => {
    const { path, bytes } = site.asset(name);
    site.routes[path] = (_request, response) =>
      response.setHeader("Cache-Control", "max-age=3600").end(bytes.subarray(0, share * bytes.length));
  };
  for (const name of names) serveOnly(name, 0.5);
  await site.open("run=proof");
  for (const name of names) {
    expect(noticesIn(await reportOf(page))).toContain(`Could not download ${name}`);
    serveOnly(name, 1);
    await button(page, "Make a proof").tap();
  }
  expect(await reportOf(page)).toMatchObject({ status: "complete", info: { mode: "shared" } });
  expect(noticesIn(await reportOf(page))).not.toContain("download");
});

test("a wasm file that is whole but damaged is fetched again by the next run", async ({ page, site }) => {
  const { path, bytes } = site.asset("bn254.fma.shared.wasm");
  site.routes[path] = Buffer.from(bytes).fill(0xff, 8, 64);
  const query = `run=quick&curve=bn254&backend=fma&mode=shared&${TINY}`;
  expect(await site.run(query)).toMatchObject({ status: "failed", results: [] });
  delete site.routes[path];
  expect(await runAgain(page)).toMatchObject({
    status: "complete",
    info: { backend: "fma", mode: "shared" },
  });
});

test("the loop can be stopped before a load's script has arrived", async ({ page, site }) => {
  const { path, bytes } = site.asset("index.js");
  const held = Promise.withResolvers();
  let loads = 0;
  site.routes[path] = (_request, response) => (loads++ > 0 ? held.resolve(response) : response.end(bytes));
  await site.open(LOOP);
  const response = await held.promise;
  await page.getByRole("link", { name: "Stop" }).tap({ noWaitAfter: true });
  response.end(bytes);
  expect(await reportOf(page)).toMatchObject({ status: "stopped", results: [{ pageLoad: 1 }], skipped: [] });
  expect(page.url()).not.toContain("#");
});

test("a refresh is an interruption, and the loop's Markdown has its size, its answer and the link's faults", async ({
  page,
  site,
}) => {
  await page.addInitScript(() => {
    sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
    if (sessionStorage.loads === "2") Worker.prototype.postMessage = () => location.reload();
  });
  const report = await site.run(`${LOOP}&thread=4`);
  expect(report.skipped).toMatchObject([{ pageLoad: 2, reason: expect.stringMatching(/^Interrupted/) }]);
  await expect(page.locator("main")).not.toContainText(/kills|Some loads failed/);
  const { markdown } = await exportsOf(page);
  expect(markdown).toMatch(/2 of 3\spage loads ended in a correct sum of 2⁸ points on BN254 G1/);
  expect(markdown).toContain("no option “thread”");
});

test("after a wrong result, no speed-up is shown or copied", async ({ page, site }) => {
  await page.addInitScript(corruptScalars, { n: 1024, occurrence: 3 });
  const report = await site.run("run=quick&curve=bls12-381&sizes=8,9,10&threads=1&peers=montgomery");
  expect(report.peers.map(({ verified }) => verified)).toEqual([true, true, true]);
  const { markdown } = await exportsOf(page);
  expect(markdown).toContain("A sum differed from the known answer");
  expect(markdown).not.toMatch(/faster|slower/);
  await expect(page.locator("#results")).not.toContainText(/Speed-up|faster|slower/, { useInnerText: true });
});

test("a bad, a mistyped and an unused option stay on the page, and are in the report", async ({
  page,
  site,
}) => {
  const report = await site.run(`run=quick&${TINY}&threads=99&curv=bn254&reloads=3&utm_source=mail`);
  const warnings = [/threads “99” was ignored/, /no option “curv”\./, /does not use these options: reloads/];
  const { markdown } = await exportsOf(page);
  for (const text of [noticesIn(report), markdown])
    for (const warning of warnings) expect(text).toMatch(warning);
  await page.getByText("Options", { exact: true }).tap();
  await page.getByLabel("Scalars").selectOption("witness");
  await expect(page.locator("#link-problems p")).toHaveText(warnings.slice(0, 2));
});

test("the first calls of a comparison count in no row", async ({ page, site }) => {
  // After the call for the known answer, the page's first three calls each seem to take a minute.
  await page.addInitScript(() => {
    const [now, post] = [performance.now.bind(performance), Worker.prototype.postMessage];
    const hasScalars = (value) =>
      value instanceof Uint8Array
        ? value.length === 32 * 256
        : Object(value) === value && Object.values(value).some(hasScalars);
    let calls = 0;
    performance.now = () => now() + 60_000 * Math.min(calls, 4);
    Worker.prototype.postMessage = function (message, ...rest) {
      if (hasScalars(message)) calls++;
      post.call(this, message, ...rest);
    };
  });
  const { results } = await site.run("run=compare&curve=bn254&sizes=8&threads=1&mode=shared&scaling=off");
  expect(results[0].accumulator).toBe("auto");
  expect(results[0].coldMs).toBeGreaterThan(60_000);
  expect(Math.max(...results.flatMap(({ warmMs }) => warmMs))).toBeLessThan(60_000);
  expect(results.map(({ backend }) => backend)).not.toContain("wide");
});

test.describe(() => {
  test.use({ hostName: "plain", viewport: { width: 320, height: 640 } });

  test("a failure is in a visitor's words, with the details folded away", async ({ page, site }) => {
    expect(await site.run("run=quick&mode=shared")).toMatchObject({
      status: "failed",
      info: null,
      results: [],
    });
    for (const panel of [page.locator("#notices"), page.locator("#device")]) {
      await patiently(panel).toContainText("Set the backend and the mode to Auto", { useInnerText: true });
      await expect(panel).not.toContainText("Cross-Origin", { useInnerText: true });
      await panel.getByText("Details").tap();
      await expect(panel).toContainText("Cross-Origin-Opener-Policy", { useInnerText: true });
    }
    expect(await widthOf(page)).toBe(320);
  });

  test("tables are whole at 320 px", async ({ page, site }) => {
    await site.run(`run=quick&${TINY}`);
    const overflows = await page
      .locator(".scroller")
      .evaluateAll((all) => all.map((one) => one.scrollWidth - one.clientWidth));
    expect(overflows).toEqual([0, 0]);
  });
});
