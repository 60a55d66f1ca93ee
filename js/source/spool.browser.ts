/** The build swaps this file for spool.node.ts in Node's bundles. */
import { collect, type Kept } from "./file.ts";

/** Keeps bytes that come only once, in little memory, for random access. */
export async function spool(pieces: AsyncIterable<Uint8Array>): Promise<Kept> {
  return { content: await collect(pieces), close: async () => {} };
}
