import { spawn } from "node:child_process";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect } from "@playwright/test";
import { runInBrowser } from "../../tooling/run-in-browser.ts";
import { licensePlugins } from "../../web-demo/licenses.ts";
import { root } from "../support/environment.ts";
import { fullTest, PATH, reportOf, TINY, test } from "./demo-site.ts";

test("the site names its packages' licences, and its build refuses GPL code", async ({ request, site }) => {
  const licenses = await (await request.get(`${site.origin}${PATH}licenses.txt`)).text();
  expect(licenses).toMatch(/^chart\.js \S+ \(MIT\)$/m);
  expect(licenses).toMatch(/^montgomery \S+ \(Apache-2\.0\)$/m);
  const moduleIds = [join(root, "node_modules/ffjavascript/main.js")];
  expect(() => licensePlugins().collect.renderChunk("", { moduleIds })).toThrow(/ffjavascript.*GPL/);
});

const FRAME = `export default async (src) => {
  const frame = document.documentElement.appendChild(Object.assign(document.createElement("iframe"), { src }));
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 200));
    const json = frame.contentDocument.querySelector("#report[data-done]")?.textContent;
    if (json) return JSON.parse(json);
  }
}`;

for (const name of ["firefox", "webkit"]) {
  for (const [query, result] of [
    ["run=quick&sizes=8,9", { peers: Array(2).fill({ verified: true }) }],
    ["run=proof", { proof: { verified: true } }],
  ]) {
    fullTest(`${name} runs ${query} with shared memory`, async ({ folder }) => {
      const site = { folders: { [PATH]: folder }, routes: { "/frame.js": FRAME }, isolated: true };
      const report = await runInBrowser(name, { ...site, module: "/frame.js", argument: `${PATH}?${query}` });
      expect(report).toMatchObject({ status: "complete", info: { mode: "shared" }, ...result });
    });
  }
}

test.describe("the server", () => {
  test.use({ ignoreHTTPSErrors: true });

  for (const [flags, address, hasQrCode] of [
    [[], /http:\/\/localhost:\d+\//, false],
    [["--lan", "127.0.0.1"], /https:\/\/127\.0\.0\.1:\d+\//, true],
  ]) {
    fullTest(`gives an isolated page with flags [${flags}]`, async ({ page }) => {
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
