/** The build swaps this file for disk.node.ts in Node's bundles. */
import type { LazySection } from "../types.ts";
import type { Opened } from "./kinds.ts";

/** Reads a `file:` URL, where `fetch` cannot. */
export const streamFile: ((url: URL) => Promise<Opened>) | undefined = undefined;

/** A file on disk, without reading it. A pipe or a device can only be streamed. */
export const openOnDisk: ((url: URL) => Promise<LazySection | undefined>) | undefined = undefined;

/** Changes whenever a file does, or else is `undefined`. */
export const versionOnDisk: ((url: URL) => Promise<string | undefined>) | undefined = undefined;
