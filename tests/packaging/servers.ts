// Servers that are bundled or traced into an empty folder, and run there. Each builder resolves to its script.
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import { expect } from "vitest";
import webpack from "webpack";
import { run } from "../../scripts/lib/process.mjs";
import { userEnvironment } from "./project.ts";
import { expectProof, input } from "./proofs.ts";

export async function withEsbuild(project, folder, format) {
  const outfile = join(folder, format === "esm" ? "server.mjs" : "server.cjs");
  const entryPoints = [project.path("server", "server.mjs")];
  await esbuild.build({ entryPoints, outfile, format, bundle: true, platform: "node", logLevel: "silent" });
  return outfile;
}

export async function withWebpack(project, path, entry) {
  const output = { path, filename: "server.cjs" };
  const settings = { mode: "none", target: "node", context: project.folder, entry: `./${entry}`, output };
  expect((await promisify(webpack)(settings)).toJson({ errors: true }).errors).toEqual([]);
  return join(path, output.filename);
}

export async function withNcc(project, folder, entry) {
  await project.run(project.path("node_modules", ".bin", "ncc"), "build", entry, "--out", folder);
  return join(
    folder,
    readdirSync(folder).find((file) => file.startsWith("index.")),
  );
}

export async function withNft(project, folder, entry) {
  const { nodeFileTrace } = createRequire(project.path("package.json"))("@vercel/nft");
  const { fileList } = await nodeFileTrace([project.path(entry)], { base: project.folder });
  for (const file of fileList) cpSync(project.path(file), join(folder, file));
  return join(folder, entry);
}

/** The result runs the server, and resolves to its report. */
async function deploy(project, build) {
  const parent = mkdtempSync(join(tmpdir(), "msm-wasm-server-"));
  const [built, moved] = [join(parent, "built", "app"), join(parent, "moved", "app")];
  const script = (await build(built)).replace(built, moved);
  cpSync(built, moved, { recursive: true });
  rmSync(built, { recursive: true });
  const files = ["circuit.zkey", "circuit.wasm"].map((file) => project.path("public", file));
  const command = [process.execPath, script, ...files, JSON.stringify(input)];
  return {
    start: async (...args) =>
      JSON.parse(await run([...command, ...args], { cwd: moved, env: userEnvironment })),
    [Symbol.dispose]: () => rmSync(parent, { recursive: true }),
  };
}

export async function expectProves(project, build) {
  using server = await deploy(project, build);
  await expectProof(await server.start(), "shared");
}

export async function expectNamesMissingFile(project, build) {
  using server = await deploy(project, build);
  expect(await server.start()).toEqual({
    code: "LOAD_FAILED",
    message: expect.stringMatching(/\.wasm.*locateWasm/),
  });
  await expectProof(await server.start(project.installed("dist")), "shared");
}
