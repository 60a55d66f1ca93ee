import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { run } from "../../scripts/lib/process.mjs";
import { builds } from "../support/builds.ts";
import { full, root } from "../support/environment.ts";
import { projectWithTarball } from "./project.ts";

let project;
let files;
beforeAll(async () => {
  project = await projectWithTarball();
  files = readdirSync(project.installed(), { recursive: true }).filter((file) =>
    statSync(project.installed(file)).isFile(),
  );
});
afterAll(() => project?.remove());

const tool = (name) => join(root, "node_modules", ".bin", name);
const read = (file) => readFileSync(project.installed(file), "utf8");

test("the tarball holds the wasm modules, licences, docs and crates, and no circuit, key or other source", () => {
  const wasm = builds.map(({ name }) => `dist/wasm/${name}.wasm`);
  expect(files).toEqual(expect.arrayContaining([...wasm, "LICENSE-APACHE", "LICENSE-MIT"]));
  const expected = [
    /^(LICENSE-\w+|README\.md|CHANGELOG\.md|package\.json)$/,
    /^dist\/(types\/.*|.*\.c?js|wasm\/(.*\.(un)?shared|kzg\.\w+)\.wasm)$/,
    /^docs\/.*\.(md|png|svg)$/,
    /^crates\/msm-(core|kernels)\/(.*\.rs|Cargo\.toml|manifest\.json)$/,
  ];
  expect(files.filter((file) => !expected.some((pattern) => pattern.test(file)))).toEqual([]);
});

test("it holds what its README links", () => {
  const links = read("README.md").match(/(?<=\]\(|src=")(?!https?:)[^)"#]+/g);
  expect(links).toContain("docs/api.md");
  expect(links.filter((link) => !files.includes(link))).toEqual([]);
});

test("the dependency line of docs/rust.md works inside a Cargo workspace", async () => {
  const dependencies = read("docs/rust.md")
    .match(/(?<=```toml\n)\[dependencies\][^`]*/)[0]
    .replace('"pasta-curves"', '"arkworks"');
  const arkworks = ["ark-bls12-377", "ark-ec", "ark-ff"].map((name) => `${name} = "0.6"\n`).join("");
  const header = '[workspace]\nresolver = "3"\n[package]\nname = "prover"\nedition = "2024"\n';
  writeFileSync(project.path("Cargo.toml"), header + dependencies + arkworks);
  cpSync(join(root, "examples", "rust", "src"), project.path("src"), { recursive: true });

  const { packages } = JSON.parse(await project.run("cargo", "metadata", "--no-deps", "--format-version=1"));
  const { version } = JSON.parse(read("package.json"));
  expect(packages.find(({ name }) => name === "msm-core")).toMatchObject({ version });
  if (full) await project.run("cargo", "check", "--package", "prover");
});

test("installing it runs no script", () => {
  const { packages } = JSON.parse(readFileSync(project.path("package-lock.json"), "utf8"));
  expect(Object.keys(packages)).toEqual([
    "",
    "node_modules/commander",
    "node_modules/csv-parse",
    "node_modules/msm-wasm",
  ]);
  expect(Object.values(packages).filter(({ hasInstallScript }) => hasInstallScript)).toEqual([]);
});

test("publint has no complaint", async () => {
  expect(await run([tool("publint"), "run", project.tarball, "--strict"])).not.toMatch(/Errors|Warnings/);
});

test("are-the-types-wrong has no complaint", async () => {
  // The worker script is an asset, and exports nothing that could have a type.
  const all = ["--exclude-entrypoints", "worker.js"];
  const options = ["--no-definitely-typed", ...(full ? all : ["--entrypoints", ".", "bn254", "groth16"])];
  expect(await run([tool("attw"), project.tarball, ...options])).toContain("No problems found");
});

test("no script has a top-level await, and none for browsers needs eval, import() or Node", async () => {
  const scripts = files.filter((file) => /\.c?js$/.test(file));
  expect(scripts).toContain("dist/worker.js");
  for (const file of scripts) {
    const { code } = await transform(read(file), { supported: { "top-level-await": false }, minify: true });
    if (file.startsWith("dist/browser/")) {
      // Only the root entry fetches another, and only when it is used in snarkjs's place.
      const own = file.endsWith("/index.js") ? code.replace('import("./groth16.js")', "") : code;
      expect(own.match(/\b(?:eval|Function|import|require)\(|from"node:/g), file).toBeNull();
    }
  }
});

test.for([
  ["a browser app", "ts", { module: "preserve", lib: ["es2022", "dom"], types: [] }],
  ["a Node ES module", "mts", { module: "node16", lib: ["es2022"], types: ["node"] }],
  ["a Node CommonJS module", "cts", { module: "node16", lib: ["es2022"], types: ["node"] }],
])("the declarations check strictly in %s", async ([, extension, options]) => {
  const file = `typed-use.${extension}`;
  writeFileSync(project.path(file), readFileSync(project.path("typed-use.ts")));
  const typeRoots = [join(root, "node_modules", "@types")];
  const compilerOptions = { strict: true, noEmit: true, target: "es2022", typeRoots, ...options };
  writeFileSync(project.path("tsconfig.json"), JSON.stringify({ compilerOptions, files: [file] }));
  expect(await project.run(tool("tsc"))).toBe("");
});
