import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { runInBrowser } from "../../tooling/run-in-browser.ts";
import { ISOLATION_HEADERS } from "../../tooling/server.ts";
import { full, root, vectorPath, vectors } from "../support/environment.ts";
import { site, test } from "./engine-page.ts";

const NAMES_HEADERS = /Cross-Origin-Opener-Policy.*Cross-Origin-Embedder-Policy/;
const [opener, embedder] = Object.entries(ISOLATION_HEADERS).map(([name, value]) => ({ [name]: value }));

test("Aleo's setup gives the published 2^16 sum on several threads", async ({ visit, page }) => {
  test.skip(!vectors, "MSM_VECTORS is not set");
  await visit({ isolated: true, folders: { "/srs/": vectorPath("aleo-srs") } });
  const report = await page.evaluate(async () => {
    const engine = await lib.createEngine({ threads: 2, timeoutMs: 120_000 });
    const files = [
      await fetch("/srs/powers-of-beta-15.usrs"),
      new URL("/srs/powers-of-beta-16.usrs", location.href),
    ];
    const bases = await engine.g1.loadBases(files, { format: "arkworks" });
    const hash = (_, i) => crypto.subtle.digest("SHA-256", new TextEncoder().encode(i));
    const scalars = new Uint8Array(32 * bases.length);
    for (const [i, digest] of (await Promise.all(Array.from(bases, hash))).entries()) {
      scalars.set(new Uint8Array(digest), 32 * i);
    }
    const sum = await bases.msm(scalars, { reduce: true, output: "bigint" });
    return { sum, mode: engine.info.mode, workers: await busyWorkers(engine) };
  });
  const [{ x, y }] = JSON.parse(readFileSync(vectorPath("answers.json"), "utf8"));
  expect(report).toEqual({ sum: { x: BigInt(x), y: BigInt(y) }, mode: "shared", workers: 2 });
});

for (const [name, headers] of Object.entries({
  "neither header": {},
  "only COOP": opener,
  "only COEP": embedder,
})) {
  test(`a page with ${name} computes on independent workers, and is told how to do better`, async ({
    visit,
    page,
  }) => {
    await visit({ headers });
    const notes = [expect.stringMatching(NAMES_HEADERS)];
    expect(await page.evaluate(() => checkSum())).toMatchObject({
      mode: "sharded",
      isRight: true,
      workers: 2,
      notes,
    });
    expect(await page.evaluate(() => failureOf(lib.createEngine({ mode: "shared" })))).toEqual({
      code: "UNSUPPORTED",
      message: expect.stringMatching(NAMES_HEADERS),
    });
  });
}

const isolatedPage = (_, response) =>
  response.writeHead(200, ISOLATION_HEADERS).end(site.routes["/index.html"]);

test("headers on the page alone, and not on the worker script, are enough", async ({ visit, page }) => {
  await visit({ routes: { "/index.html": isolatedPage } });
  expect(await page.evaluate(() => checkSum())).toMatchObject({ mode: "shared", isRight: true, notes: [] });
});

test("a frame with the headers, in a page without them, computes", async ({ visit, page }) => {
  await visit({
    routes: { "/index.html": '<iframe src="/frame.html"></iframe>', "/frame.html": isolatedPage },
  });
  expect(await page.frames()[1].evaluate(() => checkSum())).toMatchObject({ mode: "sharded", isRight: true });
});

test("where workers cannot start workers, a page is still threaded and a worker is inline", async ({
  visit,
  page,
}) => {
  const routes = {
    "/dist/worker.js": `delete self.Worker;\n${readFileSync(join(root, "dist", "worker.js"))}`,
    "/own.js": 'import "/lib.js"; delete self.Worker; checkSum().then(postMessage);',
  };
  await visit({ isolated: true, routes });
  expect(await page.evaluate(() => checkSum())).toMatchObject({ mode: "shared", isRight: true, notes: [] });
  const inWorker = () =>
    new Promise((resolve) => {
      new Worker("/own.js", { type: "module" }).onmessage = ({ data }) => resolve(data);
    });
  expect(await page.evaluate(inWorker)).toMatchObject({ mode: "inline", isRight: true });
});

const unanswered = [];
const silence = (_, response) => unanswered.push(response);
const notFound = (_, response) => response.writeHead(404).end();
const errorPage = (_, response) =>
  response.writeHead(200, { "Content-Type": "text/html" }).end("<!doctype html>");

for (const [name, answer] of Object.entries({
  "a 404": notFound,
  "an HTML page": errorPage,
  silence,
})) {
  test(`${name} for the worker or the wasm is named, and a retry works`, async ({ visit, page }) => {
    const server = await visit({
      isolated: true,
      routes: { "/dist/worker.js": answer, "/broken.wasm": answer },
    });
    const [fallback, named, noWasm] = await page.evaluate(() =>
      Promise.all([
        checkSum({ threads: 1, timeoutMs: 5000 }),
        failureOf(lib.createEngine({ mode: "shared", threads: 1, timeoutMs: 2500 })),
        failureOf(lib.createEngine({ mode: "inline", timeoutMs: 2500, locateWasm: () => "/broken.wasm" })),
      ]),
    );
    const worker = expect.stringContaining(`${server.origin}/dist/worker.js`);
    expect(fallback).toMatchObject({ mode: "inline", isRight: true, notes: [worker] });
    expect(named).toEqual({ code: "LOAD_FAILED", message: worker });
    expect(noWasm).toEqual({
      code: "LOAD_FAILED",
      message: expect.stringContaining(`${server.origin}/broken.wasm`),
    });
    delete server.routes["/dist/worker.js"];
    // Chromium would make the retry wait for these.
    for (const response of unanswered.splice(0)) response.destroy();
    expect(await page.evaluate(() => checkSum())).toMatchObject({ mode: "shared", isRight: true });
  });
}

test("a trap in a helper rejects the call, and no worker outlives its engine", async ({ visit, page }) => {
  await visit({ isolated: true });
  const failure = await page.evaluate(async () => {
    for (const mode of ["shared", "sharded"]) await checkSum({ mode, threads: 3 });
    const engine = await lib.createEngine({ threads: 3 });
    await lib.injectTrap(engine, 2);
    return failureOf(lib.generatePoints(engine.g1, { n: 100, format: "arkworks" }));
  });
  expect(failure).toEqual({ code: "WORKER_FAILED", message: expect.stringContaining("unreachable") });
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
});

test("the page keeps drawing in every mode", async ({ visit, page }) => {
  await visit({ isolated: true });
  for (const mode of ["shared", "sharded", "inline"]) {
    const frames = await page.evaluate(async (mode) => {
      const engine = await lib.createEngine({ mode, threads: 2 });
      const { points, scalars } = await lib.generateInstance(engine.g1, { n: 8192, format: "arkworks" });
      let frames = 0;
      const draw = () => requestAnimationFrame(() => draw(frames++));
      draw();
      await engine.g1.msm(points, scalars, { format: "arkworks", tuning: { window: 2 } });
      await engine.dispose();
      return frames;
    }, mode);
    expect(frames).toBeGreaterThan(3);
  }
});

test.describe("on a phone", () => {
  test.use({ userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Mobile/15E148" });

  test("memory is limited to 1 GiB", async ({ visit, page }) => {
    await visit({ isolated: true });
    expect(await page.evaluate(() => checkSum())).toMatchObject({ maxMemory: 2 ** 30, isRight: true });
  });
});

const RELOADS = full ? 20 : 4;

test(`WebKit survives ${RELOADS} reloads that never dispose of their engine`, async () => {
  const reloading = `
    import "/lib.js";
    export default async () => {
      const { g1, info } = await lib.createEngine({ threads: 2, timeoutMs: 120000 });
      const { points, scalars, expected } = await lib.generateInstance(g1, { n: 16, format: "arkworks" });
      const sum = await g1.msm(points, scalars, { format: "arkworks" });
      const outcomes = [...JSON.parse(sessionStorage.outcomes ?? "[]"), sum.join() === expected.join() && info.mode];
      if (outcomes.length > ${RELOADS}) return outcomes;
      sessionStorage.outcomes = JSON.stringify(outcomes);
      location.reload();
      await new Promise(() => {});
    };`;
  const routes = { ...site.routes, "/reloading.js": reloading };
  const outcomes = await runInBrowser("webkit", { ...site, routes, isolated: true, module: "/reloading.js" });
  expect(outcomes).toEqual(Array(RELOADS + 1).fill(expect.stringMatching(/^(shared|sharded)$/)));
});
