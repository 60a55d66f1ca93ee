/** One try at getting a file or a script. */

import { VisitorError } from "../failures.ts";

/** It calls `onBytes` with the count so far, to show that the connection is alive. */
export type Transfer<T> = (
  url: string,
  signal: AbortSignal,
  onBytes: (received: number) => void,
) => Promise<T>;

const CUT_SHORT = "only a part of it arrived";

/** The build writes each file's size into the page, under the name that it has in the site. */
function sizeOf(url: string): number {
  const [file] = new URL(url, location.href).pathname.split("/").slice(-1);
  return JSON.parse(document.getElementById("file-sizes")?.textContent ?? "{}")[file];
}

const attempts = new Map<string, number>();

/** A new address gets past whatever the browser has kept of a failure. */
export function nextAddress(url: string): string {
  const attempt = (attempts.get(url) ?? 0) + 1;
  attempts.set(url, attempt);
  return attempt > 1 ? `${url}?attempt=${attempt}` : url;
}

export const fetchWhole: Transfer<Blob> = async (url, signal, onBytes) => {
  const response = await fetch(url, { signal });
  if (!response.ok || !response.body) throw new VisitorError(`the server answered ${response.status}`);
  // As a hotel's network does, before one has signed in.
  if (response.headers.get("content-type")?.includes("html"))
    throw new VisitorError("a web page came instead");
  const reader = response.body.getReader();
  const chunks: BlobPart[] = [];
  let received = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    received += next.value.length;
    onBytes(received);
  }
  if (received < sizeOf(url)) throw new VisitorError(CUT_SHORT);
  return new Blob(chunks);
};

/** `import()` shows no progress, so the time limit is for the whole script. */
export async function importWhole<T extends object>(url: string): Promise<T> {
  const script: T = await import(/* @vite-ignore */ url);
  // A bundle's exports are its last statement.
  if (Object.keys(script).length === 0) throw new VisitorError(CUT_SHORT);
  return script;
}
