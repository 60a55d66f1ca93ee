import { getSystemErrorMap } from "node:util";
import { CommanderError } from "commander";
import { MsmError, messageOf } from "../errors.ts";
import { stdout } from "./streams.ts";

const BAD_DATA = 1;
const BAD_USAGE = 2;

/** Options that the library's messages name, and that have a flag. */
const OPTION_NAMES =
  /\b(scalarFormat|countPrefix|maxMemory|maxBytes|timeoutMs|reduce(?=: true)|(?<=pass )(?:offset|curve))\b(?:: true)?/g;

/** The same error, saying where it arose. */
export function located(place: string, error: MsmError): MsmError {
  return new MsmError(error.code, `${place}: ${error.message}`, error);
}

/** Runs `work`, naming the file in any error that it gives. */
export async function inFile<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof MsmError) throw located(name, error);
    const { errno, syscall } = error as NodeJS.ErrnoException;
    const reason = syscall && errno && getSystemErrorMap().get(errno)?.[1];
    throw reason ? new MsmError("BAD_FILE", `${name}: ${reason}`) : error;
  }
}

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Prints why the command failed, and gives the exit status. */
export function reportFailure(error: unknown, json: boolean): number {
  const isParserError = error instanceof CommanderError;
  if (isParserError && error.exitCode === 0) return 0;
  const { code, message, index } = describe(error);
  // The parser has printed its own message.
  if (!isParserError) process.stderr.write(`error: ${message}\n`);
  if (json) stdout.write(`${JSON.stringify({ error: { code, message, index } })}\n`);
  return code === "BAD_OPTION" ? BAD_USAGE : BAD_DATA;
}

function describe(error: unknown): { code: string; message: string; index?: number } {
  if (error instanceof CommanderError) {
    return { code: "BAD_OPTION", message: error.message.replace(/^error: /, "") };
  }
  if (error instanceof MsmError) {
    const message = error.message
      .replace(OPTION_NAMES, (_, option) => flagOf(option))
      .replace("Use loadBases", "Use --points")
      .replace(/, which (?:readHalo2Params|msm-wasm\/files) reads/, ", which --section opens")
      .replace("which loadTable reads", 'which "run --table" reads');
    return { code: error.code, message, index: error.index };
  }
  return { code: "FAILED", message: messageOf(error) };
}
