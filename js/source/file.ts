/** Reading any part of a source, any number of times. */
import { badOption, MsmError } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import { requireGlobals } from "../platform/globals.ts";
import type { FileSource, Section } from "../types.ts";
import { asBytes, MIB, sum } from "../util/bytes.ts";
import { openOnDisk } from "./disk.browser.ts";
import { checkSource, isBlob, isUrl } from "./kinds.ts";
import { lazyBlob } from "./lazy-blob.ts";
import { openSource, piecesOf, reading } from "./open.ts";

export type { FileSource, Section };

/** A browser may move a `Blob` to disk, so what is being collected becomes one this often. */
const BATCH_BYTES = 4 * MIB;

export interface ReadOptions {
  signal?: AbortSignal | undefined;
}

/** Content that may rest on a temporary file. */
export interface Kept {
  content: Section;
  close(): Promise<void>;
}

/** Opens a file for random access. Only a download or a stream is read here. */
export async function openFile(given: FileSource, options?: ReadOptions): Promise<Section> {
  const { signal, ...others } = options ?? {};
  const stray = Object.entries(others).find(([, value]) => value !== undefined);
  if (stray) throw badOption(`A file reader cannot honour the option ${stray[0]}. Leave it out.`);
  signal?.throwIfAborted();
  const source = locate(given, "A file");
  return (await inPlace(source, true, signal)) ?? collect(piecesOf(await openSource(source, signal)));
}

/** Checks a source, and takes a string for its location. */
export function locate(given: unknown, name: string): unknown {
  if (typeof given !== "string") {
    checkSource(given, name);
    return given;
  }
  try {
    return platform.resolve(given);
  } catch (error) {
    if (error instanceof MsmError) throw error;
    throw badOption(`${name} is at ${JSON.stringify(given.slice(0, 200))}, which is no valid URL here.`);
  }
}

/** The content of a source that can be read again where it is. */
export async function inPlace(
  source: unknown,
  isForCaller: boolean,
  signal?: AbortSignal,
): Promise<Section | undefined> {
  if (isBlob(source)) return source;
  const isOnDisk = isUrl(source) && source.protocol === "file:";
  return isOnDisk && openOnDisk ? reading(source, openOnDisk(source, isForCaller), signal) : asBytes(source);
}

export async function collect(pieces: AsyncIterable<Uint8Array>): Promise<Blob> {
  requireGlobals(["Blob"], "Pass the file's bytes.");
  const blobs: Blob[] = [];
  const batch: BlobPart[] = [];
  let batched = 0;
  for await (const piece of pieces) {
    batch.push(piece as BlobPart);
    batched += piece.length;
    if (batched < BATCH_BYTES) continue;
    blobs.push(new Blob(batch.splice(0)));
    batched = 0;
  }
  return new Blob([...blobs, ...batch]);
}

/** The parts end to end, none of them copied. A part that fails has changed: that is how a `File` says so. */
export function join(parts: readonly Section[], name: string): Section {
  if (parts.length === 1 && !isBlob(parts[0])) return parts[0];
  const sizes = parts.map(sizeOf);
  const refuse = (cause?: unknown): never => {
    throw new MsmError("BAD_FILE", `${name} has changed since it was opened, or cannot be read.`, { cause });
  };
  const readPart = async (part: Section, start: number, end: number): Promise<Uint8Array> => {
    const bytes = await bytesOf(sliceOf(part, start, end)).catch(refuse);
    return bytes.length === end - start ? bytes : refuse();
  };
  return lazyBlob(async (start, end) => {
    if (parts.length === 1) return readPart(parts[0], start, end) as never;
    const bytes = new Uint8Array(end - start);
    for (let i = 0, at = 0; at < end; at += sizes[i++]) {
      const [from, to] = [Math.max(start, at), Math.min(end, at + sizes[i])];
      if (from < to) bytes.set(await readPart(parts[i], from - at, to - at), from - start);
    }
    return bytes;
  }, sum(sizes));
}

export function sizeOf(section: Section): number {
  return isBlob(section) ? section.size : section.length;
}

export function sliceOf(section: Section, start: number, end: number): Section {
  return isBlob(section) ? section.slice(start, end) : section.subarray(start, end);
}

export async function* chunksOf(section: Section, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  yield* piecesOf(await openSource(section, signal));
}

export async function bytesOf(section: Section, signal?: AbortSignal): Promise<Uint8Array> {
  return isBlob(section) ? new Uint8Array(await reading(section, section.arrayBuffer(), signal)) : section;
}
