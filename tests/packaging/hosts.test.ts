import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ask, run } from "../../scripts/lib/process.mjs";
import { full } from "../support/environment.ts";
import { projectWithTarball, userEnvironment } from "./project.ts";
import { endSnarkjs, expectProof, input } from "./proofs.ts";

const ARGUMENTS = ["public/circuit.zkey", "public/circuit.wasm", JSON.stringify(input)];

describe.runIf(full)("the installed tarball proves", () => {
  let project;
  beforeAll(async () => {
    project = await projectWithTarball("hosts-app");
  });
  afterAll(() => project?.remove());
  afterAll(endSnarkjs);

  const tool = (name) => project.path("node_modules", ".bin", name);
  const expectPrinted = async (output, mode = "shared") => expectProof(JSON.parse(await output), mode);

  test("under Jest 29 with jsdom", async () => {
    writeFileSync(project.path("input.json"), JSON.stringify(input));
    await project.run(tool("jest"), "--env=jsdom", "--testRegex=prover.jest.cjs");
    await expectPrinted(readFileSync(project.path("report.json"), "utf8"));
  });

  test("in Deno, with no permission but to read", () =>
    expectPrinted(project.run(tool("deno"), "run", "--allow-read", "server/server.mjs", ...ARGUMENTS)));

  test("after SES's lockdown", () =>
    expectPrinted(project.run(process.execPath, "locked-down.mjs", ...ARGUMENTS)));

  test("in a compartment of SES", async () => {
    await build({
      entryPoints: [project.installed("dist", "browser", "groth16.js")],
      outfile: project.path("prover.js"),
      ...{ bundle: true, minify: true, globalName: "entry", footer: { js: "entry" }, logLevel: "silent" },
    });
    await expectPrinted(
      project.run(process.execPath, "compartment.mjs", "prover.js", ...ARGUMENTS),
      "inline",
    );
  });

  test.for(["server.mjs", "server.cjs"])(
    "from %s under Plug'n'Play, with a key inside a package",
    async (server) => {
      const cwd = project.path(`pnp-${server}`);
      mkdirSync(cwd);
      cpSync(project.path("server"), cwd, { recursive: true });
      writeFileSync(project.path("public", "package.json"), '{ "name": "keys", "version": "1.0.0" }');
      const dependencies = { "msm-wasm": `file:${project.tarball}`, keys: "file:../public" };
      writeFileSync(`${cwd}/package.json`, JSON.stringify({ dependencies }));
      writeFileSync(`${cwd}/yarn.lock`, "");
      const registry = ask(["npm", "config", "get", "registry"]);
      const env = {
        ...userEnvironment,
        NODE_NO_WARNINGS: "1",
        YARN_NPM_REGISTRY_SERVER: registry,
        YARN_GLOBAL_FOLDER: project.path("yarn"),
        YARN_ENABLE_IMMUTABLE_INSTALLS: "0",
        YARN_ENABLE_TELEMETRY: "0",
      };
      const yarn = (...args) => run([tool("yarn"), ...args], { cwd, env });
      await yarn("install");
      const pathOf = async (file) => (await yarn("node", "-p", `require.resolve("keys/${file}")`)).trim();
      const files = [await pathOf("circuit.zkey"), await pathOf("circuit.wasm")];
      expect(files[0]).toContain(".zip");
      await expectPrinted(yarn("node", server, ...files, JSON.stringify(input)));
    },
  );
});
