import { randomBytes } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { open, realpath, rename } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { badOption } from "../errors.ts";
import { chunksOf, type Section } from "../source/file.ts";
import { spool } from "../source/spool.browser.ts";
import type { Point } from "../types.ts";
import { inFile } from "./failure.ts";
import { STANDARD_STREAM } from "./input.ts";
import { pointText } from "./print.ts";
import { clearProgress } from "./progress.ts";

type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

export interface Output {
  write(chunks: Chunks): Promise<void>;
  /** Gives the file its name. Until then, a file of that name is untouched. */
  commit(): Promise<void>;
}

const LINES_PER_CHUNK = 1024;

const unfinished = new Set<string>();

export function removeUnfinished(): void {
  for (const path of unfinished) rmSync(path, { force: true });
  unfinished.clear();
}

/**
 * Readies a file that is written whole or not at all. Call it before the work, so that a bad path
 * costs none. `inputs` are the files that it must not replace.
 */
export async function createOutput(path: string, inputs: string[] = []): Promise<Output> {
  if (path === STANDARD_STREAM) return standardOutput();
  return inFile(path, async () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    const isSameFile = (input: string) => {
      const stats = statSync(input, { throwIfNoEntry: false });
      return stats?.isFile() && stats.ino === existing?.ino && stats.dev === existing.dev;
    };
    if (inputs.some(isSameFile)) throw badOption("this is an input; write to another file");
    // A device or a pipe cannot be replaced.
    if (existing && !existing.isFile()) return fileOutput(path, path, async () => {});

    const target = existing ? await realpath(path) : path;
    const temporary = `${target}.${randomBytes(4).toString("hex")}.part`;
    unfinished.add(temporary);
    return fileOutput(path, temporary, async () => {
      await rename(temporary, target);
      unfinished.delete(temporary);
    });
  });
}

/** What is written is held back until it is whole, so that a failure sends nothing down a pipe. */
function standardOutput(): Output {
  let held: Section = new Uint8Array();
  return {
    async write(chunks) {
      held = (await spool(Readable.from(chunks, { objectMode: false }))).content;
    },
    commit() {
      clearProgress();
      return pipeline(chunksOf(held), process.stdout, { end: false });
    },
  };
}

async function fileOutput(name: string, path: string, commit: () => Promise<void>): Promise<Output> {
  const file = await open(path, "w");
  return {
    async write(chunks) {
      try {
        for await (const chunk of chunks) await inFile(name, () => file.writeFile(chunk));
      } finally {
        await inFile(name, () => file.close());
      }
    },
    commit: () => inFile(name, commit),
  };
}

/** Encoded points or scalars of `size` bytes each, or points with coordinates, in runs that make short strings. */
export function* pointsOf(items: Uint8Array | Point[], size: number): Iterable<(Uint8Array | Point)[]> {
  const count = Array.isArray(items) ? items.length : items.length / size;
  const item = (i: number) => (Array.isArray(items) ? items[i] : items.subarray(i * size, (i + 1) * size));
  for (let start = 0; start < count; start += LINES_PER_CHUNK) {
    yield Array.from({ length: Math.min(LINES_PER_CHUNK, count - start) }, (_, i) => item(start + i));
  }
}

export function* textLines(items: Uint8Array | Point[], size: number): Iterable<string> {
  for (const points of pointsOf(items, size)) yield points.map((point) => `${pointText(point)}\n`).join("");
}
