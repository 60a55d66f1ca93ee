import { join } from "node:path";
import { test as base } from "@playwright/test";
import { serve } from "../../tooling/server.ts";
import { root } from "../support/environment.ts";

/** Gives pages, frames and workers the package as `lib`, and a check of one MSM as `checkSum`. */
const LIBRARY = `
import * as main from "/dist/browser/index.js";
import * as curve from "/dist/browser/bls12-377.js";
import * as testing from "/dist/browser/testing.js";

globalThis.lib = { ...main, ...curve, ...testing };
globalThis.failureOf = (call) => call.then(() => "no failure", ({ code, message }) => ({ code, message }));
globalThis.checkSum = async (options) => {
  const engine = await lib.createEngine({ threads: 2, timeoutMs: 120000, ...options });
  const { points, scalars, expected } = await lib.generateInstance(engine.g1, { n: 2048, format: "arkworks" });
  const sum = await engine.g1.msm(points, scalars, { format: "arkworks", validate: "curve" });
  const workers = await busyWorkers(engine);
  await engine.dispose();
  return { ...engine.info, isRight: sum.join() === expected.join(), workers };
};
globalThis.busyWorkers = async (engine) => {
  const tasks = (await lib.lastRun(engine)).flatMap(({ phases }, shard) =>
    phases.flatMap(({ tasks }) => tasks.map(({ thread }) => shard + "/" + thread)));
  return new Set(tasks).size;
};`;

export const site = {
  folders: { "/dist/": join(root, "dist") },
  routes: {
    "/index.html": '<!doctype html><script type="module" src="/lib.js"></script>',
    "/lib.js": LIBRARY,
  },
};

/** `visit(serverOptions)` serves the package, opens a page on it, and resolves to the server. */
export const test = base.extend({
  visit: async ({ page }, use) => {
    const servers = [];
    await use(async (options = {}) => {
      const folders = { ...site.folders, ...options.folders };
      const server = await serve({ ...options, folders, routes: { ...site.routes, ...options.routes } });
      servers.push(server);
      await page.goto(server.origin);
      return server;
    });
    await Promise.all(servers.map((server) => server.close()));
  },
});
