/** Reading any part of a source, any number of times. */
import { requireGlobal } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import type { FileSource, Section } from "../types.ts";
import { asBytes } from "../util/bytes.ts";
import { openOnDisk } from "./disk.browser.ts";
import { checkSource, isBlob, isUrl } from "./kinds.ts";
import { openSource, piecesOf, reading } from "./open.ts";

export type { FileSource, Section };

export interface ReadOptions {
  signal?: AbortSignal | undefined;
}

/** Opens a file for random access. Only a download or a stream is read here. */
export async function openFile(given: FileSource, { signal }: ReadOptions = {}): Promise<Section> {
  const source = typeof given === "string" ? platform.resolve(given) : given;
  checkSource(source, "A file");
  const atHand = isBlob(source) ? source : asBytes(source);
  if (atHand) return atHand;
  const isOnDisk = isUrl(source) && source.protocol === "file:";
  const onDisk = isOnDisk && openOnDisk && (await reading(given, openOnDisk(source), signal));
  if (onDisk) return onDisk;
  requireGlobal("Blob", "Keeping a download");
  const parts: Blob[] = [];
  for await (const piece of piecesOf(await openSource(source, signal)))
    parts.push(new Blob([piece as never]));
  return new Blob(parts);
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
