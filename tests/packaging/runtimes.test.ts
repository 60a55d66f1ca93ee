import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { bunPath, WIDE_BUN } from "../../scripts/setup/bun.mjs";
import { full, node20, root } from "../support/environment.ts";
import { jobFor } from "./jobs.ts";
import { createProject, projectWithTarball } from "./project.ts";
import { endSnarkjs, expectProof, input } from "./proofs.ts";
import { expectNamesMissingFile, withEsbuild } from "./servers.ts";

const { job, reportIn } = jobFor();

async function expectThreadedSum(project, ...command) {
  writeFileSync(project.path("job.json"), JSON.stringify(job));
  // Parsing all that it prints also shows that it prints no warning.
  const report = JSON.parse(await project.run(...command));
  expect(report).toMatchObject({ ...reportIn("shared"), newGlobals: [] });
  return report;
}

async function expectProofIn(project, node, way) {
  await expectProof(
    JSON.parse(await project.run(node, "node/proof.cjs", way, JSON.stringify(input))),
    "shared",
  );
}

afterAll(endSnarkjs);

describe("the installed tarball", () => {
  let project;
  beforeAll(async () => {
    project = await projectWithTarball();
  });
  afterAll(() => project?.remove());

  const WAYS = {
    "an ES module": ["node/module.js"],
    CommonJS: ["node/commonjs.cjs"],
    "the user's own worker": ["node/own-worker.js"],
    "--input-type=module -e": ["--input-type=module", "-e", 'import "./node/module.js"'],
    "--input-type commonjs -e": ["--input-type", "commonjs", "-e", 'require("./node/commonjs.cjs")'],
  };

  for (const { version, node, backend } of [
    { version: 24, node: process.execPath, backend: "fma" },
    { version: 20, node: node20, backend: "simd" },
  ]) {
    const ways = Object.keys(WAYS).slice(0, full || version === 24 ? undefined : 2);
    test.skipIf(!node).for(ways)(`runs on threads in Node ${version} from %s`, async (way) => {
      const report = await expectThreadedSum(project, node, ...WAYS[way]);
      expect(report).toMatchObject({ backend, defaultThreads: Math.min(availableParallelism(), 16) });
    });

    const way = version === 24 ? "import" : "require";
    test.skipIf(!node)(`proves in Node ${version}, through ${way}`, () => expectProofIn(project, node, way));
  }

  test("runs on threads in Bun", async () => {
    const report = await expectThreadedSum(project, bunPath(WIDE_BUN), "node/module.js");
    expect(report).toMatchObject({ backend: "wide" });
  });

  test.for(["cjs", "esm"])("a server that esbuild bundles as %s names what it lacks", (format) =>
    expectNamesMissingFile(project, (folder) => withEsbuild(project, folder, format)),
  );

  test("provides the command", async () => {
    const command = project.path("node_modules", ".bin", "msm-wasm");
    const { version } = await import("../../package.json");
    expect(await project.run(command, "--version")).toBe(`${version}\n`);
  });
});

// This installs the last commit, and compiles every wasm module from nothing.
test.runIf(full)(
  "the package builds itself when it comes from a git URL",
  { timeout: 3_600_000 },
  async () => {
    using project = createProject();
    await project.install(`git+${pathToFileURL(root).href.replace(/\/$/, "")}`);
    await expectThreadedSum(project, node20 ?? "node", "node/module.js");
    await expectProofIn(project, process.execPath, "import");
  },
);
