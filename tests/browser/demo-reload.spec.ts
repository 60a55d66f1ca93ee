import { expect } from "@playwright/test";
import { button, fullTest, PATH, patiently, reportOf, test } from "./demo-site.ts";

const LOOP = "run=reload&curve=bn254&sizes=8&threads=1";

async function expectCleanVisit(page) {
  await patiently(page.locator("#device")).toHaveAttribute("aria-busy", "false");
  await expect(page.locator("#headline")).toContainText("Run the benchmark to see");
  await expect(button(page, "Stop")).toBeHidden();
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
}

test("the loop survives a page load that is killed, and then ends", async ({ page, site }) => {
  await page.addInitScript(() => {
    sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
    if (sessionStorage.loads !== "2") return;
    // A page that is killed gets no event, and the browser opens its address anew.
    addEventListener("pagehide", (event) => event.stopImmediatePropagation());
    Worker.prototype.postMessage = () => location.assign(location.href);
  });
  const report = await site.run(`${LOOP}&reloads=3`);
  expect(report.results).toMatchObject([1, 3].map((pageLoad) => ({ pageLoad, verified: true })));
  expect(report.skipped).toMatchObject([{ pageLoad: 2, reason: expect.stringContaining("ended before") }]);
  await expect(page.locator("#headline strong")).toHaveText("2 of 3");
  expect(await page.evaluate(() => ({ ...sessionStorage }))).toEqual({ loads: "3" });
});

test("Stop ends the loop even while the page reloads, and the next visit is clean", async ({
  page,
  site,
}) => {
  await page.addInitScript(() =>
    navigation.addEventListener("navigate", ({ navigationType }) => {
      if (navigationType === "reload") setTimeout(() => document.getElementById("stop").click());
    }),
  );
  await site.open(LOOP);
  site.routes[PATH] = () => {};
  expect(await reportOf(page)).toMatchObject({ status: "stopped", results: [{ pageLoad: 1 }] });
  delete site.routes[PATH];
  await page.reload();
  await expectCleanVisit(page);
});

for (const [way, define, comeBack] of [
  ["Back", test, (page) => page.goBack()],
  ["its address", fullTest, (page, _site, address) => page.goto(address)],
  ["another link", fullTest, (_page, site) => site.open("curve=bn254")],
]) {
  define(`a loop that was left does not go on when one returns by ${way}`, async ({ page, site }) => {
    site.routes["/elsewhere.html"] = "<h1>Elsewhere</h1>";
    const waiting = Promise.withResolvers();
    const { path } = site.asset("worker.js");
    site.routes[path] = waiting.resolve;
    await site.open(LOOP);
    await waiting.promise;
    const address = page.url();
    await page.goto(`${site.origin}/elsewhere.html`);
    delete site.routes[path];
    await comeBack(page, site, address);
    await expectCleanVisit(page);
  });
}
