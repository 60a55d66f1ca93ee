// Files that are written whole or not at all, and never at the cost of another.

import { randomBytes } from "node:crypto";
import { type BigIntStats, lstatSync, readlinkSync, rmSync } from "node:fs";
import { type FileHandle, open, rename } from "node:fs/promises";
import { dirname, isAbsolute } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { badOption } from "../errors.ts";
import { chunksOf, openFile } from "../source/file.ts";
import { spool } from "../source/spool.browser.ts";
import { ignore } from "../util/abort.ts";
import { inFile } from "./failure.ts";
import { clearProgress } from "./progress.ts";
import {
  isSameFile,
  refuseStandardOutput,
  STANDARD_STREAM,
  STDERR,
  STDIN,
  STDOUT,
  statsOf,
  stdout,
} from "./streams.ts";
import { type Valuable, valuableIn } from "./valuable.ts";

type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

export interface Destination {
  path: string;
  /** Whether what is to be written is of this kind too, and so may take its place. */
  mayReplace?(kind: Valuable): boolean | Promise<boolean>;
}

/** Writes the content out of sight, and resolves to the step that shows it. */
type Draft = (chunks: Chunks) => Promise<() => Promise<void>>;

const TWO_FILES = "the outputs must be two different files, and this is the other one";
/** One for all drafts, so that the file system itself tells when two new names are one. */
const DRAFT_SUFFIX = `.${randomBytes(4).toString("hex")}.part`;

const drafts = new Set<string>();

export function removeDrafts(): void {
  for (const path of drafts) rmSync(path, { force: true });
  drafts.clear();
}

/**
 * Call this before the work, so that a bad path costs none. The result takes a content for each
 * destination, and touches no file until all are whole.
 */
export async function prepareOutputs(
  destinations: Destination[],
  inputs: string[],
): Promise<(...contents: Chunks[]) => Promise<void>> {
  const read: (BigIntStats | undefined)[] = [];
  for (const path of inputs) read.push(await inFile(path, () => statsAt(path, STDIN)).catch(() => undefined));
  const paths = destinations.map(({ path }) => path);
  for (const [i, destination] of destinations.entries()) {
    await inFile(nameOf(paths[i]), () => check(destination, read, paths.slice(0, i)));
  }
  const opened: Draft[] = [];
  for (const path of paths) {
    opened.push(path === STANDARD_STREAM ? holdBack : await inFile(path, () => openDraft(path)));
  }
  return async (...contents) => {
    const steps: (() => Promise<void>)[] = [];
    for (const [i, draft] of opened.entries()) {
      const show = await draft(contents[i]);
      // Standard output comes last, so that its failure costs no file.
      if (draft === holdBack) steps.push(show);
      else steps.unshift(show);
    }
    for (const show of steps) await show();
  };
}

function nameOf(path: string): string {
  return path === STANDARD_STREAM ? "standard output" : path;
}

function statsAt(path: string, stream: number): BigIntStats | undefined {
  return statsOf(path === STANDARD_STREAM ? stream : path);
}

async function check(
  { path, mayReplace }: Destination,
  inputs: (BigIntStats | undefined)[],
  others: string[],
): Promise<void> {
  if (path === "") throw badOption("an output needs a name");
  const stats = statsAt(path, STDOUT);
  const isThisFile = (other: BigIntStats | undefined) => isSameFile(stats, other);
  const isStream = path === STANDARD_STREAM;
  if (others.some((other) => (isStream && other === path) || isThisFile(statsAt(other, STDOUT)))) {
    throw badOption(TWO_FILES);
  }
  if (!stats?.isFile()) return;
  const refuse = (problem: string): never => {
    if (isThisFile(statsOf(STDOUT))) refuseStandardOutput(problem);
    throw badOption(problem);
  };
  if (inputs.some(isThisFile)) refuse("this is an input; write to another file");
  if (!isStream && [STDOUT, STDERR].map(statsOf).some(isThisFile)) {
    refuse("standard output or error goes to this file too; write to another file");
  }
  // Not every system lets a process read the file that it appends to.
  const kind = isStream ? await valuableAt("/dev/stdout").catch(ignore) : await valuableAt(path);
  if (kind && !(await mayReplace?.(kind))) {
    refuse(`this file holds ${kind}, which would be lost; write to another file, or delete it first`);
  }
}

async function valuableAt(path: string): Promise<Valuable | undefined> {
  return valuableIn(await openFile(path));
}

/** A failure must send nothing down a pipe. */
const holdBack: Draft = async (chunks) => {
  const { content } = await spool(Readable.from(chunks, { objectMode: false }));
  return () => {
    clearProgress();
    return pipeline(chunksOf(content), stdout, { end: false });
  };
};

async function openDraft(path: string): Promise<Draft> {
  const existing = statsOf(path);
  // A device or a pipe cannot be replaced.
  if (existing && !existing.isFile()) return draftIn(await open(path, "w"), path, async () => {});

  const target = behindLinks(path);
  const draft = target + DRAFT_SUFFIX;
  drafts.add(draft);
  const file = await open(draft, "wx", existing ? 0 : 0o666).catch((error) => {
    throw error.code === "EEXIST" ? badOption(TWO_FILES) : error;
  });
  if (existing) await copyAccess(existing, file);
  return draftIn(file, path, () => rename(draft, target));
}

function draftIn(file: FileHandle, name: string, show: () => Promise<void>): Draft {
  return async (chunks) => {
    try {
      for await (const chunk of chunks) await inFile(name, () => file.writeFile(chunk));
    } finally {
      await inFile(name, () => file.close());
    }
    return () => inFile(name, show);
  };
}

/** Unlike `realpath`, this also follows a link to a file that is yet to be made. */
function behindLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const link = readlinkSync(path);
  // `join` would cancel a ".." against a folder that is itself a link.
  return behindLinks(isAbsolute(link) ? link : `${dirname(path)}/${link}`);
}

async function copyAccess({ uid, gid, mode }: BigIntStats, file: FileHandle): Promise<void> {
  await file.chown(-1, Number(gid)).catch(ignore);
  // Another group gets no more than everyone had.
  const isSameGroup = (await file.stat()).gid === Number(gid);
  const allowed = isSameGroup ? 0o777n : 0o707n | ((mode & 0o7n) << 3n);
  // A file system without modes may refuse.
  await file.chmod(Number(mode & allowed)).catch(ignore);
  await file.chown(Number(uid), -1).catch(ignore);
}
