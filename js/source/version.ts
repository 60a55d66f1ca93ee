/** Telling whether a file is still the one that was read. */
import { abortable, withTimeout } from "../util/abort.ts";
import { asBytes, MIB } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
import { versionOnDisk } from "./disk.browser.ts";
import { bytesOf, sliceOf } from "./file.ts";
import { Fingerprint } from "./fingerprint.ts";
import { discard, isBlob, isUrl } from "./kinds.ts";

/** A server that takes longer is asked for the file itself. */
const HEAD_LIMIT_MS = 5000;
/** A date tells two versions apart only if the first was older than this when it was sent (RFC 9110, 8.8.2.2). */
const SETTLED_MS = 60_000;

/** The same, by `===`, only for the same content. `undefined` where that cannot be told. */
export type Version = unknown;

export function isRemote(source: unknown): source is URL {
  return isUrl(source) && /^https?:$/.test(source.protocol);
}

export async function versionOf(source: unknown, signal?: AbortSignal): Promise<Version> {
  try {
    return await find(source, signal);
  } catch {
    signal?.throwIfAborted();
    return undefined;
  }
}

async function find(source: unknown, signal: AbortSignal | undefined): Promise<Version> {
  const bytes = asBytes(source);
  if (bytes) {
    const fingerprint = new Fingerprint();
    await inPieces(bytes.length, MIB, (start, end) => fingerprint.add(bytes.subarray(start, end)), signal);
    return fingerprint.value;
  }
  // A Blob never changes, but one of a file that has can no longer be read.
  if (isBlob(source)) return bytesOf(sliceOf(source as Blob, 0, 1), signal).then(() => source);
  if (isRemote(source)) {
    const ask = (bounded: AbortSignal): Promise<Response> =>
      abortable(fetch(source.href, { method: "HEAD", signal: bounded }), bounded);
    const response = await withTimeout(signal, HEAD_LIMIT_MS, Error, ask);
    discard(response);
    return versionIn(source.href, response);
  }
  if (!isUrl(source)) return undefined;
  return source.protocol === "file:" ? versionOnDisk?.(source) : source.href;
}

/** What a server's answer says of its file. */
export function versionIn(href: string, { ok, headers }: Response): Version {
  const [tag, modified] = [headers.get("etag"), headers.get("last-modified")];
  const sent = Date.parse(headers.get("date") ?? "") || Date.now();
  const isSettled = sent - Date.parse(modified ?? "") >= SETTLED_MS;
  // A server that compresses a body weakens its tag, and may not do so for HEAD.
  return ok && (tag || isSettled) ? [href, tag?.replace(/^W\//, ""), modified].join() : undefined;
}
