import { expect } from "@playwright/test";
import { BROWSER_NAMES } from "../../tooling/browsers.ts";
import { runInBrowser } from "../../tooling/run-in-browser.ts";
import { groups } from "../msm/oracle/groups.ts";
import { isBuilt } from "../support/builds.ts";
import { full } from "../support/environment.ts";
import { test } from "./fixtures.ts";
import { jobFor, modeOfPage } from "./jobs.ts";

const CDN_HEADERS = { "Access-Control-Allow-Origin": "*" };
const QUICK_ISOLATION = { chromium: [true, false], firefox: [true], webkit: [false] };

for (const browser of BROWSER_NAMES) {
  for (const isolated of full ? [true, false] : QUICK_ISOLATION[browser]) {
    const mode = modeOfPage(isolated);

    test(`${browser} in ${mode} mode sums in every group that is built, and from another origin`, async ({
      project,
      host,
    }) => {
      const cdn = await host({ folders: { "/": project.installed() }, headers: CDN_HEADERS });
      const backend = browser === "webkit" ? "simd" : "fma";
      const built = groups.filter(({ curve }) => isBuilt({ curve, backend, mode }));
      const cases = [
        ...built.map(({ name }) => ({ ...jobFor(name), packageUrl: "/node_modules/msm-wasm/" })),
        { ...jobFor(), packageUrl: `${cdn.origin}/` },
      ];
      const reports = await runInBrowser(browser, {
        folders: { "/": project.folder },
        isolated,
        module: "/plain/run-all.js",
        argument: cases.map(({ job, packageUrl }) => ({ job, packageUrl })),
      });

      expect(reports).toMatchObject(cases.map(({ reportIn }) => ({ ...reportIn(mode), backend })));
      expect(cdn.requests).toContain("/dist/worker.js");
    });
  }
}
