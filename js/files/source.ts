import { MsmError, messageOf } from "../errors.ts";
import { isResponse, isUrl } from "../input/source.ts";
import { asBytes } from "../util/bytes.ts";
import { openPath } from "./disk.browser.ts";

/** A file: its bytes, a `Blob`, a `Response`, a URL, or in Node a path. */
export type FileSource = Uint8Array | ArrayBuffer | Blob | Response | URL | string;

/** Part of a file: a view of the bytes that were given, or else a `Blob` that is read when used. */
export type Section = Uint8Array | Blob;

export function badFile(sentence: string): MsmError {
  return new MsmError("BAD_FILE", `${sentence}.`);
}

/** Opens a file for random access. Only a download is read here. */
export async function openSource(source: FileSource): Promise<Section> {
  if (source instanceof Blob) return source;
  const bytes = asBytes(source);
  if (bytes) return bytes;
  if (isResponse(source)) return loading(source.url || "the response", download(source));
  if (isUrl(source) && source.protocol !== "file:") {
    return loading(source.href, fetch(source).then(download));
  }
  if (isUrl(source) || typeof source === "string") {
    return loading(String(source), openPath(source));
  }
  throw new MsmError(
    "BAD_OPTION",
    "A file must be a Uint8Array, an ArrayBuffer, a Blob, a Response, a URL or a path.",
  );
}

export function sizeOf(section: Section): number {
  return section instanceof Blob ? section.size : section.length;
}

export function sliceOf(section: Section, start: number, end: number): Section {
  return section instanceof Blob ? section.slice(start, end) : section.subarray(start, end);
}

export function chunksOf(section: Section): AsyncIterable<Uint8Array> | Iterable<Uint8Array> {
  return section instanceof Blob ? section.stream() : [section];
}

export async function bytesOf(section: Section): Promise<Uint8Array> {
  if (!(section instanceof Blob)) return section;
  return new Uint8Array(await loading("the file", section.arrayBuffer()));
}

async function download(response: Response): Promise<Blob> {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}

async function loading<T>(what: string, result: Promise<T>): Promise<T> {
  try {
    return await result;
  } catch (cause) {
    if (cause instanceof MsmError) throw cause;
    throw new MsmError("LOAD_FAILED", `Cannot read ${what}: ${messageOf(cause)}.`, { cause });
  }
}
