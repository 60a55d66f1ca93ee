import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { SNARKJS_CURVES } from "../../js/manifest.ts";
import { ISOLATION_HEADERS } from "../../tooling/server.ts";
import { full } from "../support/environment.ts";
import { expectModulesOf, expectProofInPage, expectSum, openApp } from "./fixtures.ts";
import { jobFor, modeOfPage } from "./jobs.ts";
import { projectWithTarball, userEnvironment } from "./project.ts";
import { endSnarkjs, expectProof, input } from "./proofs.ts";

const NEXT = "node_modules/next/dist/bin/next";

const headers = Object.entries(ISOLATION_HEADERS).map(([key, value]) => ({ key, value }));
const ISOLATING_CONFIG = `export default { headers: () => ${JSON.stringify([{ source: "/:path*", headers }])} };`;

test.skip(!full, "Next.js is slow to install and build. It runs in `npm run test:full`.");

let project;
test.beforeAll(async () => {
  project = await projectWithTarball("next-app");
});
test.afterAll(() => project?.remove());
test.afterAll(endSnarkjs);

async function startNext(command) {
  const args = [NEXT, ...command, "--hostname", "127.0.0.1", "--port", "0"];
  const child = spawn("node", args, { cwd: project.folder, env: userEnvironment, detached: true });
  const exited = once(child, "exit");
  let output = "";
  const origin = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
        if (output.includes("Ready in")) resolve(output.match(/http:\/\/127\.0\.0\.1:\d+/)[0]);
      });
    }
    exited.then(() => reject(new Error(output)));
  });
  return {
    origin,
    output: () => output,
    async [Symbol.asyncDispose]() {
      process.kill(-child.pid, "SIGKILL");
      await exited;
    },
  };
}

for (const { bundler, production, isolated } of [
  { bundler: "turbopack", production: false, isolated: false },
  { bundler: "turbopack", production: true, isolated: false },
  { bundler: "turbopack", production: true, isolated: true },
  { bundler: "webpack", production: true, isolated: false },
]) {
  const mode = modeOfPage(isolated);

  test(`Next.js ${production ? "build" : "dev"} with ${bundler}, ${mode} mode`, async ({ page, request }) => {
    for (const path of [".next", "next.config.js"])
      rmSync(project.path(path), { recursive: true, force: true });
    if (isolated) writeFileSync(project.path("next.config.js"), ISOLATING_CONFIG);
    if (production) {
      expect(await project.run("node", NEXT, "build", `--${bundler}`)).not.toMatch(/warning/i);
      expectModulesOf(SNARKJS_CURVES, project, project.path(".next", "static"));
    }
    await using server = await startNext(production ? ["start"] : ["dev", `--${bundler}`]);

    await openApp(page, server.origin);
    await expectSum(page, mode);

    const { job, reportIn } = jobFor();
    const response = await request.post(`${server.origin}/sum`, { data: job, timeout: 0 });
    expect(await response.json(), "in a route handler").toMatchObject(reportIn("shared"));

    await openApp(page, `${server.origin}/prover`);
    await expectProofInPage(page, mode);
    const proved = await request.post(`${server.origin}/proof`, { data: input, timeout: 0 });
    await expectProof(await proved.json(), "shared");
    expect(server.output()).not.toMatch(/warning|error/i);
  });
}
