import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { afterAll, expect } from "vitest";
import { full } from "../support/environment.ts";
import { cliPath } from "./path.ts";

/** A folder that is removed after the calling file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "msm-wasm-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Workers are most of a short run's cost, so the quick run starts them only where a test is about them. */
function withoutWorkers(args) {
  const computes = ["run", "convert", "precompute", "inspect", "gen", "prove", "pack"].includes(args[0]);
  const choosesEngine = args.some((arg) => ["--mode", "--threads", "pallas", "vesta"].includes(arg));
  return computes && !choosesEngine && !full ? [...args, "--mode", "inline"] : args;
}

/** The built command line, run in a scratch folder of its own. Arguments are split at spaces. */
export function commandLine() {
  const folder = scratchFolder();

  function start(command, node = process.execPath) {
    const args = Array.isArray(command) ? command : command.split(" ").filter(Boolean);
    const child = spawn(node, [cliPath, ...withoutWorkers(args)], {
      cwd: folder,
      timeout: 120_000,
      killSignal: "SIGKILL",
    });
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

export const failed = (status, cause) => ({ status, stderr: expect.stringMatching(cause) });

/** What a command that prints one line gives. */
export const printed = (line) => ({ status: 0, stdout: `${line}\n`, stderr: "" });

/** Rows for the full run alone: each is a process, and varies a kind of check that the quick run has. */
export const inFull = (...rows) => (full ? rows : []);
