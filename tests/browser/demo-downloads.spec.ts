// The benchmark page on a bad connection.

import { expect } from "@playwright/test";
import { SILENCE_LIMIT_MS } from "../../web-demo/src/downloads/limits.ts";
import { full } from "../support/environment.ts";
import { button, fullTest, HOSTS, noticesIn, patiently, reportOf, sizesOf, TINY, test } from "./demo-site.ts";

/** Runs in the page: lets the test end the wait for a silent download, by calling `runOutOfTime`. */
function holdTimeLimit(limit) {
  const [set, clear, held] = [setTimeout, clearTimeout, new Map()];
  window.setTimeout = (callback, ms, ...rest) => {
    if (ms !== limit) return set(callback, ms, ...rest);
    const id = set(() => {}, 0);
    held.set(id, callback);
    return id;
  };
  window.clearTimeout = (id) => held.delete(id) || clear(id);
  window.runOutOfTime = () => [...held.values()].map((callback) => callback());
}

const sendHalf = (response, bytes) =>
  new Promise((resolve) =>
    response
      .writeHead(200, { "Content-Length": bytes.length })
      .write(bytes.subarray(0, bytes.length >> 1), resolve),
  );

const FAULTS = {
  dropped: (response) => response.destroy(),
  stalled: (response, bytes, page) =>
    sendHalf(response, bytes).then(() => page.evaluate(() => runOutOfTime())),
};

/** Breaks a file from the start or, given `from`, once that other file is asked for. Returns the faults' count. */
async function breakFile({ page, site }, name, fault, from?) {
  await page.addInitScript(holdTimeLimit, SILENCE_LIMIT_MS);
  const { path, bytes } = site.asset(name);
  let count = 0;
  site.routes[path] = (_request, response) => {
    if (from && !site.requests.includes(site.asset(from).path)) return response.end(bytes);
    count++;
    FAULTS[fault](response, bytes, page);
  };
  return () => count;
}

const enginesOf = (rows) => [...new Set(rows.map(({ backend, mode }) => `${backend} ${mode}`))];

/** The cases that every run of the tests includes. */
const QUICK = [
  "isolated: fma.wasm is dropped before",
  "plain: worker.js is stalled before",
  "plain: arkworks.js is stalled during",
];

for (const hostName of HOSTS) {
  const [mode, memory] = hostName === "isolated" ? ["shared", "shared"] : ["sharded", "unshared"];
  const wasm = (backend) => `bls12-377.${backend}.${memory}.wasm`;
  /** Each file of a quick run: its name in the site and in a notice, and the engine that runs without it. */
  const FILES = {
    "the curve's script": { asset: "bls12-377.js", isEngines: true },
    "fma.wasm": { asset: wasm("fma"), isEngines: true, engine: `simd ${mode}` },
    "worker.js": { asset: "worker.js", isEngines: true, engine: "fma inline" },
    "charts.js": { asset: "charts.js" },
    "arkworks.js": { asset: "arkworks.worker.js", name: "arkworks.js", isPeers: true },
    "arkworks.wasm": { asset: "arkworks_peer.wasm", name: "arkworks.wasm", isPeers: true },
  };

  test.describe(() => {
    test.use({ hostName });

    for (const fault of Object.keys(FAULTS)) {
      for (const [file, { asset, name = asset, isEngines, isPeers, engine }] of Object.entries(FILES)) {
        for (const when of ["before", "during"]) {
          const title = `${hostName}: ${file} is ${fault} ${when}`;
          if (!full && !QUICK.includes(title)) continue;
          test(`${title} a run`, async ({ page, site }) => {
            // The charts are asked for after the second size, with two more engines and the peer to come.
            const faults = await breakFile({ page, site }, asset, fault, when === "during" && "charts.js");
            const report = await site.run(`run=quick&sizes=8,9${isPeers || full ? "" : "&peers="}`);

            const isMissed = when === "before" || !isEngines;
            expect(faults() > 0).toBe(isMissed);
            expect(noticesIn(report).includes(`Could not download ${name}`)).toBe(isMissed);
            await expect(page.locator("#notices p")).toHaveText(report.notices.map(({ text }) => text));
            if (isMissed && isEngines && !engine) {
              expect(report).toMatchObject({ status: "failed", info: null, results: [] });
              return;
            }
            expect(report.status).toBe("complete");
            expect(sizesOf(report.results)).toEqual([8, 9]);
            const rows = [...report.results, ...report.scaling, ...report.recheck, report.info];
            expect(enginesOf(rows)).toEqual([(isMissed && engine) || `fma ${mode}`]);
            expect(report.recheck).toHaveLength(1);
            expect(sizesOf(report.skipped)).toEqual(isPeers ? [8, 9] : []);
            expect((await page.locator("#charts canvas").count()) > 0).toBe(file !== "charts.js");
          });
        }
      }

      const isQuick = hostName === "isolated" && fault === "dropped";
      (isQuick ? test : fullTest)(
        `${hostName}: a backend is ${fault} during a comparison`,
        async ({ page, site }) => {
          await breakFile({ page, site }, wasm("simd"), fault);
          site.routes[site.asset("bls12-377.portable.unshared.wasm").path] = (_request, response) =>
            response.destroy();
          const report = await site.run(`run=compare&sizes=8&scaling=off&mode=${mode}`);
          expect(enginesOf(report.results)).toEqual([`fma ${mode}`]);
          expect(noticesIn(report)).toMatch(`Could not download ${wasm("simd")}`);
          expect(report.verdict.conclusive).toBe(false);
          await expect(page.locator("#headline strong")).toHaveText("Could not tell");
        },
      );

      for (const [asset, name] of [
        ["groth16.js", "groth16.js"],
        ["circuit.pack", "circuit.pack"],
        ["input.json", "input.json"],
      ]) {
        fullTest(`${hostName}: the proof's ${name} is ${fault}`, async ({ page, site }) => {
          await breakFile({ page, site }, asset, fault);
          const report = await site.run("run=proof");
          expect(report.status).toBe("failed");
          expect(noticesIn(report)).toContain(`Could not download ${name}`);
        });
      }

      fullTest(`${hostName}: the proof's wasm is ${fault}`, async ({ page, site }) => {
        await breakFile({ page, site }, `bn254.fma.${memory}.wasm`, fault);
        const report = await site.run("run=proof");
        expect(report).toMatchObject({
          status: "complete",
          info: { backend: "simd", mode },
          proof: { verified: true },
        });
        expect(noticesIn(report)).toContain(`Could not download bn254.fma.${memory}.wasm`);
      });

      fullTest(`${hostName}: montgomery is ${fault}`, async ({ page, site }) => {
        await breakFile({ page, site }, "montgomery.worker.js", fault);
        const report = await site.run("run=quick&curve=bls12-381&sizes=8&peers=arkworks,montgomery");
        expect(report).toMatchObject({ status: "complete", peers: [{ implementation: "arkworks" }] });
        expect(noticesIn(report)).toContain("Could not download montgomery.js");
      });
    }
  });
}

test("Stop ends a run that waits for the charts, and the next run gets by without them", async ({
  page,
  site,
}) => {
  await page.addInitScript(holdTimeLimit, SILENCE_LIMIT_MS);
  const waiting = Promise.withResolvers();
  site.routes[site.asset("charts.js").path] = (_request, response) => waiting.resolve(response);
  await site.open("run=quick&sizes=8,9&scaling=off&peers=");
  const response = await waiting.promise;
  await button(page, "Stop").tap();
  const stopped = await reportOf(page);
  expect(stopped).toMatchObject({ status: "stopped", notices: [] });
  expect(sizesOf(stopped.results)).toEqual([8, 9]);

  site.routes[site.asset("charts.js").path] = (_request, response) => response.destroy();
  response.destroy();
  await button(page, "Run benchmark").tap();
  const report = await reportOf(page);
  expect(report.status).toBe("complete");
  expect(noticesIn(report)).toContain("Could not download charts.js");
  await expect(page.getByRole("row", { name: "2⁹" }).first()).toBeVisible();
});

fullTest("the time limit runs out by itself, and spares a download that is only slow", async ({ site }) => {
  const { path, bytes } = site.asset("arkworks.worker.js");
  site.routes[path] = (_request, response) => {
    response.write(bytes.subarray(0, 1));
    setTimeout(() => response.write(bytes.subarray(1, 2)), 0.6 * SILENCE_LIMIT_MS);
    setTimeout(() => response.end(bytes.subarray(2)), 1.2 * SILENCE_LIMIT_MS);
  };
  site.routes[site.asset("arkworks_peer.wasm").path] = () => {};
  const report = await site.run("run=quick&sizes=8&scaling=off");
  expect(report.skipped).toMatchObject([
    { reason: "Could not download arkworks.wasm: nothing arrived for 10 s." },
  ]);
});

fullTest("a sign-in page is not taken for a file, and the next run asks again", async ({ page, site }) => {
  const { path } = site.asset("worker.js");
  site.routes[path] = (_request, response) =>
    response.setHeader("Content-Type", "text/html").end("<h1>Sign in</h1>");
  await site.open(TINY);
  await patiently(page.locator("#device")).toContainText(
    "Could not download worker.js: a web page came instead.",
  );
  delete site.routes[path];
  await button(page, "Run benchmark").tap();
  expect(await reportOf(page)).toMatchObject({ status: "complete", info: { mode: "shared" } });
});
