/** Reading any part of a source, any number of times. */
import { badOption, MsmError } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import type { CallOptions, DownloadOptions, FileSource, LazySection, Section } from "../types.ts";
import { ignore, withController } from "../util/abort.ts";
import { type Bytes, concat, MIB, sum } from "../util/bytes.ts";
import { Progress } from "../util/progress.ts";
import { readBlob, sliceBlob } from "./blob.ts";
import { adopt, checkSource, isBlob } from "./kinds.ts";
import { lazySection } from "./lazy-section.ts";
import type { OnArrival } from "./meter.ts";
import { openSource, piecesOf, reading } from "./open.ts";
import { readChunks } from "./reading.ts";

export type { FileSource, LazySection, Section };

/** A browser may move a `Blob` to disk, so what is being collected becomes one this often. */
const BATCH_BYTES = 4 * MIB;

export interface ReadOptions extends DownloadOptions, Pick<CallOptions, "signal" | "onProgress"> {}

const READ_RULES: Record<keyof ReadOptions, (value: never) => boolean> = {
  signal: (value: AbortSignal) => typeof value?.throwIfAborted === "function",
  onProgress: (value) => typeof value === "function",
  stallMs: (value) => typeof value === "number" && value > 0,
  retries: (value) => Number.isInteger(value) && value >= 0,
};

/** Content that may rest on a temporary file. */
export interface Kept {
  content: Section;
  close(): Promise<void>;
}

/** Opens a file for random access. Only a download or a stream is read here. */
export async function openFile(
  given: FileSource,
  options?: ReadOptions,
  keep: (pieces: AsyncIterable<Uint8Array>) => Promise<Section> = collect,
): Promise<Section> {
  const adopted = adopt(given);
  const { signal, onProgress, stallMs, retries } = checkReadOptions(options);
  const source = locate(adopted, "A file");
  return withController([signal], async (controller) => {
    const progress = new Progress(onProgress, controller);
    const onArrival: OnArrival = (fraction, detail) => {
      progress.describe(detail);
      progress.report(fraction);
    };
    const settings = {
      nameOf: () => "A file",
      signal: controller.signal,
      onProgress: onArrival,
      stallMs,
      retries,
    };
    progress.start();
    const content = await readChunks([source], settings, async ({ chunks: [chunk] }) => {
      return (await chunk.section()) ?? keep(piecesOf({ next: chunk.next, close: ignore }));
    });
    progress.finish();
    return content;
  });
}

function checkReadOptions(options: ReadOptions | undefined): ReadOptions {
  for (const [name, value] of Object.entries(options ?? {})) {
    if (value === undefined) continue;
    if (!Object.hasOwn(READ_RULES, name)) {
      throw badOption(`A file reader cannot honour the option ${name}. Leave it out.`);
    }
    if (!READ_RULES[name as keyof ReadOptions](value as never))
      throw badOption(`The option ${name} is not valid.`);
  }
  return options ?? {};
}

/** Adopts and checks a source, and takes a string for its location. */
export function locate(given: unknown, name: string): unknown {
  if (typeof given !== "string") {
    checkSource(given, name);
    return adopt(given);
  }
  try {
    return platform.resolve(given);
  } catch (error) {
    if (error instanceof MsmError) throw error;
    throw badOption(`${name} is at ${JSON.stringify(given.slice(0, 200))}, which is no valid URL here.`);
  }
}

/** Keeps bytes that come only once. */
export async function collect(pieces: AsyncIterable<Uint8Array>): Promise<LazySection> {
  const parts: Section[] = [];
  const batch: Uint8Array[] = [];
  let batched = 0;
  for await (const piece of pieces) {
    batch.push(piece);
    batched += piece.length;
    if (batched < BATCH_BYTES) continue;
    parts.push(await setAside(concat(batch.splice(0))));
    batched = 0;
  }
  return lazyJoin([...parts, concat(batch)], "The copy of the file");
}

/** A `Blob` that found no room in the browser's storage says so only when it is read. */
async function setAside(bytes: Bytes): Promise<Section> {
  try {
    const blob = new Blob([bytes]);
    await blob.slice(-1).arrayBuffer();
    return blob;
  } catch {
    return bytes;
  }
}

/** The parts end to end, none of them copied. A part that fails has changed: that is how a `File` says so. */
export function join(parts: readonly Section[], name: string): Section {
  return parts.length === 1 && !isBlob(parts[0]) ? parts[0] : lazyJoin(parts, name);
}

function lazyJoin(parts: readonly Section[], name: string): LazySection {
  const sizes = parts.map(sizeOf);
  const refuse = (cause?: unknown): never => {
    throw new MsmError("BAD_FILE", `${name} has changed since it was opened, or cannot be read.`, { cause });
  };
  const readPart = async (part: Section, start: number, end: number): Promise<Uint8Array> => {
    const bytes = await bytesOf(sliceOf(part, start, end)).catch(refuse);
    return bytes.length === end - start ? bytes : refuse();
  };
  return lazySection(async (start, end) => {
    const pieces: Uint8Array[] = [];
    for (let i = 0, at = 0; at < end; at += sizes[i++]) {
      const [from, to] = [Math.max(start, at), Math.min(end, at + sizes[i])];
      if (from < to) pieces.push(await readPart(parts[i], from - at, to - at));
      // What a Blob gives is a copy already.
      if (to - from === end - start && from < to && isBlob(parts[i])) return pieces[0] as Bytes;
    }
    return concat(pieces);
  }, sum(sizes));
}

export function sizeOf(section: Section): number {
  return isBlob(section) ? section.size : section.length;
}

export function sliceOf(section: Section, start: number, end: number): Section {
  return isBlob(section) ? sliceBlob(section, start, end) : section.subarray(start, end);
}

export async function* chunksOf(section: Section, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  yield* piecesOf(await openSource(section, signal));
}

export async function bytesOf(section: Section, signal?: AbortSignal): Promise<Uint8Array> {
  return isBlob(section) ? reading(section, readBlob(section), signal) : section;
}
