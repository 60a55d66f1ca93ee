import { spawn, spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { root } from "./paths.mjs";

/** @typedef {NodeJS.ProcessEnv} Environment */
/** @typedef {{ env?: Environment, cwd?: string }} Place */

/** A failure whose message says all that the user needs. */
export class ScriptError extends Error {
  /**
   * @param {string} message
   * @param {number} [status] The exit status to end with.
   */
  constructor(message, status = 1) {
    super(message);
    this.status = status;
  }
}

/**
 * Runs a script's body, and reports expected failures without a stack trace.
 * @param {() => Promise<unknown>} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    const badUsage = error instanceof TypeError && "code" in error && /^ERR_PARSE_ARGS/.test(`${error.code}`);
    if (!badUsage && !(error instanceof ScriptError)) throw error;
    if (error.message) console.error(error.message);
    process.exitCode = error instanceof ScriptError ? error.status : 2;
  }
}

/**
 * The full path of the first of these programs that exists. A bare name is looked for on PATH.
 * @param {string[]} names
 * @param {Environment} [env]
 */
export function which(names, env = process.env) {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(isProgram);
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * `env` with a folder first on its PATH.
 * @param {string} folder
 * @param {Environment} env
 * @returns {Environment}
 */
export function withPath(folder, env) {
  return { ...env, PATH: `${folder}${delimiter}${env.PATH ?? ""}` };
}

/**
 * What a quick command prints, or undefined if it is missing or fails.
 * @param {string[]} command
 * @param {Environment} [env]
 */
export function ask([program, ...args], env = process.env) {
  const { status, stdout } = spawnSync(program, args, { env, cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * Runs a command to its end, and gathers what it prints unless it is given the terminal.
 * @param {string[]} command
 * @param {Place & { terminal?: boolean }} [options]
 * @returns {Promise<{ status: number, output: string }>}
 */
export function attempt([program, ...args], { env, cwd = root, terminal = false } = {}) {
  return new Promise((settle) => {
    const child = spawn(program, args, {
      env,
      cwd,
      stdio: terminal ? "inherit" : ["ignore", "pipe", "pipe"],
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text) => {
        output += text;
      });
    }
    child.on("error", (error) => settle({ status: 1, output: error.message }));
    child.on("close", (status) => settle({ status: status ?? 1, output }));
  });
}

/**
 * Runs a command quietly. Resolves to what it printed, which a failure shows too.
 * @param {string[]} command
 * @param {Place} [place]
 */
export async function run(command, place) {
  const { status, output } = await attempt(command, place);
  if (status !== 0) throw new ScriptError(`${output.trimEnd()}\nFailed: ${command.join(" ")}`);
  return output;
}

/**
 * Gives a command the terminal, and takes its exit status as this script's.
 * @param {string[]} command
 * @param {Place} [place]
 */
export async function handOver(command, place) {
  const { status, output } = await attempt(command, { ...place, terminal: true });
  if (status !== 0) throw new ScriptError(output, status);
}

/**
 * The time since a reading of `performance.now()`.
 * @param {number} start
 */
export function secondsSince(start) {
  return `${((performance.now() - start) / 1000).toFixed(1)} s`;
}
