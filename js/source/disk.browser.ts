/** The build swaps this file for disk.node.ts in Node's bundles. */
import type { Opened } from "./kinds.ts";

/** Reads a `file:` URL, where `fetch` cannot. */
export const streamFile: ((url: URL) => Promise<Opened>) | undefined = undefined;

/**
 * A file on disk as a `Blob`, without reading it. The caller of a public function gets Node's own `Blob`,
 * which works anywhere. Ours reads large ranges faster.
 */
export const openOnDisk: ((url: URL, isForCaller: boolean) => Promise<Blob>) | undefined = undefined;
