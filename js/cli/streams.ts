// The standard streams, and the files that a shell may have put behind them.

import { type BigIntStats, createWriteStream, fstatSync, statSync } from "node:fs";
import type { Writable } from "node:stream";
import { badOption } from "../errors.ts";

export const STANDARD_STREAM = "-";
export const [STDIN, STDOUT, STDERR] = [0, 1, 2];

/** What is at a path, behind any links, or at a descriptor. */
export function statsOf(file: string | number): BigIntStats | undefined {
  return typeof file === "number"
    ? fstatSync(file, { bigint: true })
    : statSync(file, { bigint: true, throwIfNoEntry: false });
}

/** A terminal or /dev/null may serve twice, so it is the same as nothing. */
export function isSameFile(a: BigIntStats | undefined, b: BigIntStats | undefined): boolean {
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev && !a.isCharacterDevice();
}

/** Refuses the file that standard output goes to. Not even `--json`'s error may be added to it. */
export function refuseStandardOutput(problem: string): never {
  stdout.destroy();
  throw badOption(problem);
}

/** Into a file, `process.stdout` drops the rest of a write that a full disk cuts short, and says nothing. */
export const stdout: Writable = statsOf(STDOUT)?.isFile()
  ? createWriteStream("", { fd: STDOUT, autoClose: false })
  : process.stdout;
