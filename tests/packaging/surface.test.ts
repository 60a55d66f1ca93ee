// Pins today's public names. After a change that is meant, refresh the snapshots: vitest run surface --update
import { createRequire } from "node:module";
import { join } from "node:path";
import { rolldown } from "rolldown";
import { dts } from "rolldown-plugin-dts";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { run } from "../../scripts/lib/process.mjs";
import { circuit } from "../circuits/index.ts";
import { root } from "../support/environment.ts";

const stableEntries = Object.entries(manifest.exports)
  .filter(([path, target]) => target.node && path !== "./testing")
  .map(([path, target]) => ({
    specifier: join(manifest.name, path),
    types: join(root, target.default.types),
  }));

test("the entries and their exports", async () => {
  const lines = Object.keys(manifest.exports).map((path) => join(manifest.name, path));
  for (const { specifier } of stableEntries) {
    const names = Object.keys(await import(specifier)).sort();
    expect(Object.keys(createRequire(import.meta.url)(specifier)).sort(), "CommonJS").toEqual(names);
    lines[lines.indexOf(specifier)] += `: ${names.join(", ")}`;
  }
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot("surface/entries.txt");
});

test("the declarations, error codes included", async () => {
  const input = Object.fromEntries(stableEntries.map(({ specifier, types }) => [specifier, types]));
  await using bundle = await rolldown({
    input,
    plugins: [dts({ dtsOnly: true, tsconfig: false, generator: "oxc" })],
  });
  const { output } = await bundle.generate({ chunkFileNames: "[name].js", minifyInternalExports: false });
  const text = output
    .toSorted((a, b) => a.fileName.localeCompare(b.fileName))
    .map(
      ({ fileName, code }) => `== ${fileName}\n${code.replace(/^\s*(\/\*[\s\S]*?\*\/|\/\/.*)\n?/gm, "")}\n`,
    );
  await expect(text.join("\n")).toMatchFileSnapshot("surface/declarations.txt");
});

test("the calls that the released docs show", async () => {
  const { zkey, wtns } = circuit("product");
  const output = await run([process.execPath, "tests/packaging/released-calls.mjs", zkey, wtns]);
  expect(output).toBe("All as released.\n");
});

test("the commands and their flags", async () => {
  const help = (...command) => run([process.execPath, manifest.bin["msm-wasm"], ...command, "--help"]);
  const commands = (await help())
    .split("Commands:\n")[1]
    .split("\n\n")[0]
    .match(/(?<=^ {2})(?!help)[a-z]+/gm);
  const lines = [];
  for (const command of commands) {
    const text = await help(command);
    lines.push(text.match(/(?<=^Usage: ).*/m)[0]);
    for (const [, flag, description] of text.matchAll(/^ {2}(-.*?)(?: {2}|$)(.*(?:\n {3}.*)*)/gm)) {
      const choices = description.match(/\(choices:\s+((?:"[^"]*",?\s*)+)/)?.[1].match(/[\w-]+/g) ?? [];
      lines.push(`  ${flag} ${choices.join("|")}`.trimEnd());
    }
  }
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot("surface/cli.txt");
});
