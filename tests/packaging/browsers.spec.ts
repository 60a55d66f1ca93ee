import { expect } from "@playwright/test";
import { BROWSER_NAMES } from "../../tooling/browsers.ts";
import { runInBrowser } from "../../tooling/run-in-browser.ts";
import { groups } from "../msm/oracle/groups.ts";
import { test } from "./fixtures.ts";
import { jobFor, modeOfPage } from "./jobs.ts";

const CDN_HEADERS = { "Access-Control-Allow-Origin": "*" };

for (const browser of BROWSER_NAMES) {
  for (const isolated of [true, false]) {
    const mode = modeOfPage(isolated);

    test(`${browser} in ${mode} mode sums in every group, and from another origin`, async ({
      project,
      host,
    }) => {
      const cdn = await host({ folders: { "/": project.installed() }, headers: CDN_HEADERS });
      const cases = [
        ...groups.map(({ name }) => ({ ...jobFor(name), packageUrl: "/node_modules/msm-wasm/" })),
        { ...jobFor(), packageUrl: `${cdn.origin}/` },
      ];
      const reports = await runInBrowser(browser, {
        folders: { "/": project.folder },
        isolated,
        module: "/plain/run-all.js",
        argument: cases.map(({ job, packageUrl }) => ({ job, packageUrl })),
      });

      const backend = browser === "webkit" ? "simd" : "fma";
      expect(reports).toMatchObject(cases.map(({ reportIn }) => ({ ...reportIn(mode), backend })));
      expect(cdn.requests).toContain("/dist/worker.js");
    });
  }
}
