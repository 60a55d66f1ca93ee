import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { afterAll } from "vitest";
import { cliPath } from "./path.ts";

/** A folder that is removed after the calling file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "msm-wasm-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The built command line, run in a scratch folder of its own. Arguments are split at spaces. */
export function commandLine() {
  const folder = scratchFolder();

  function start(command, node = process.execPath) {
    const args = Array.isArray(command) ? command : command.split(" ").filter(Boolean);
    const child = spawn(node, [cliPath, ...args], { cwd: folder });
    // A command that fails early leaves its input unread.
    child.stdin.on("error", () => {});
    return child;
  }

  async function cli(command, { input = "", node = undefined } = {}) {
    const child = start(command, node);
    child.stdin.end(input);
    const [bytes, stderr, [status]] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout: bytes.toString(), stderr, bytes };
  }

  function write(files) {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  }

  return { folder, cli, start, write, read: (name) => readFileSync(join(folder, name)) };
}

/** What a command that prints one line gives. */
export const printed = (line) => ({ status: 0, stdout: `${line}\n`, stderr: "" });
