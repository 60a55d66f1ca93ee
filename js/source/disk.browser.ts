/** The build swaps this file for disk.node.ts in Node's bundles. */
import type { Opened } from "./kinds.ts";

/** Reads a `file:` URL, where `fetch` cannot. */
export const streamFile: ((url: URL) => Promise<Opened>) | undefined = undefined;

/** A file on disk as a `Blob`, without reading it. Resolves to `undefined` for a pipe or a device. */
export const openOnDisk: ((url: URL) => Promise<Blob | undefined>) | undefined = undefined;
