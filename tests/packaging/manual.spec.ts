// The manual's programs as they are written, in an empty folder with only the tarball.

import { spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { bn254 } from "@noble/curves/bn254.js";
import { expect, test } from "@playwright/test";
import * as snarkjs from "snarkjs";
import { run } from "../../scripts/lib/process.mjs";
import { PHONE, patiently } from "../browser/demo-site.ts";
import { terminateSnarkjs } from "../snarkjs/circuit.ts";
import { full, root } from "../support/environment.ts";
import { userEnvironment } from "./project.ts";

const read = (page) => readFileSync(join(root, page), "utf8");

/** Each block of code, with the file that the paragraph before it says to save it as. */
function blocksOf(page) {
  return [...read(page).matchAll(/((?:.+\n)+)\n```(\w+)\n([\s\S]*?)```/g)].map(
    ([, before, language, code]) => ({
      language,
      code,
      file: /\b(?:as|this) `([\w./]+\.\w+)`/.exec(before)?.[1],
    }),
  );
}

let folder;
const env = { ...userEnvironment, npm_config_prefer_offline: "true", npm_config_audit: "false" };
const shell = (script) => run(["bash", "-ec", script], { cwd: folder, env });

function save({ file, code }) {
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), code);
}

test.describe.configure({ mode: "serial" });
test.use({ ...PHONE, ignoreHTTPSErrors: true });
test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "msm-wasm-manual-"));
  await run(["npm", "pack", root, "--ignore-scripts", "--silent"], { cwd: folder, env });
});
test.afterAll(async () => {
  rmSync(folder, { recursive: true });
  await terminateSnarkjs();
});

test("the tutorial ends in a proof that snarkjs accepts, and a second visit downloads no key", async ({
  page,
}) => {
  const SERVING = "npx vite preview --host\n";
  expect(read("docs/tutorial.md")).toContain(SERVING);
  for (const block of blocksOf("docs/tutorial.md")) {
    if (block.language === "sh") await shell(block.code.replace(SERVING, ""));
    else save(block);
  }
  // Only on loopback, since a test has no business on the network.
  const server = spawn("node", ["node_modules/vite/bin/vite.js", "preview", "--host", "127.0.0.1"], {
    cwd: folder,
    env,
  });
  try {
    let address;
    for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
      address = /https:\S+/.exec(stripVTControlCharacters(String(chunk)))?.[0];
      if (address) break;
    }
    const downloads = [];
    page.on("request", (request) => request.url().endsWith(".pack") && downloads.push(request.url()));
    const key = await snarkjs.zKey.exportVerificationKey(join(folder, "factors.zkey"));
    for (const _visit of [1, 2]) {
      await page.goto(address);
      await patiently(page.locator("pre")).not.toContainText("Loading");
      await expect(page.locator("pre")).toHaveText("The key is ready.");
      await page.getByRole("button", { name: "Prove" }).tap();
      const { proof, publicSignals } = JSON.parse(
        await page.locator("pre", { hasText: "pi_a" }).textContent(),
      );
      expect(publicSignals).toEqual(["33"]);
      expect(await snarkjs.groth16.verify(key, publicSignals, proof)).toBe(true);
      await expect(page.locator("progress")).toHaveJSProperty("value", 1);
    }
    expect(downloads).toHaveLength(1);
  } finally {
    server.kill();
  }
});

test("the README's programs print what they say", async () => {
  const programs = blocksOf("README.md").filter(({ language }) => language === "js");
  programs.forEach(save);
  expect(programs.map(({ file }) => file)).toEqual(["msm.mjs", "prove.mjs", "sdk.mjs", "blob.mjs"]);
  expect(await shell("node msm.mjs")).toContain(`x: ${bn254.G1.Point.BASE.multiply(7n).x}n`);
  expect(await shell("node prove.mjs")).toBe("groth16 [ '33' ]\n");
  expect(await shell("node blob.mjs")).toBe("true\n");

  // An SDK is any package that depends on snarkjs.
  save({
    file: "app/sdk/package.json",
    code: '{ "name": "sdk", "version": "1.0.0", "dependencies": { "snarkjs": "0.7" } }',
  });
  const [overrides] = /"overrides": \{.*?\}/.exec(read("README.md"));
  save({
    file: "app/package.json",
    code: `{ "dependencies": { "sdk": "file:sdk-1.0.0.tgz" }, ${overrides} }`,
  });
  await shell("cp -r sdk.mjs *.tgz factors.zkey factors_js app; cd app; npm pack ./sdk; npm install");
  expect(JSON.parse(await shell("cat app/node_modules/snarkjs/package.json")).name).toBe("msm-wasm");
  expect(await shell("cd app; node sdk.mjs")).toBe("true\n");
});

test("the Rust page's program prints true", async () => {
  test.skip(!full, "It compiles the core natively");
  const [dependencies, program] = blocksOf("docs/rust.md");
  await shell("cargo init --name trial --vcs none");
  const manifest = readFileSync(join(folder, "Cargo.toml"), "utf8");
  save({ file: "Cargo.toml", code: manifest.replace("[dependencies]\n", dependencies.code) });
  save(program);
  expect(await shell("cargo run --quiet")).toBe("true\n");
});

test("every link of the manual leads to a file, and to a heading in it", () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const pages = readdirSync(join(root, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`);
  for (const page of ["README.md", "CHANGELOG.md", ...pages]) {
    for (const [link, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(join(root, target)), `${link} in ${page}`).toBe(true);
      if (anchor) expect(anchorsOf(target), `${link} in ${page}`).toContain(anchor);
    }
  }
});
