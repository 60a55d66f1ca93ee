/** The build swaps this file for inflate.node.ts in Node's bundles. */
import { requireGlobals } from "../platform/globals.ts";
import type { Opened } from "./kinds.ts";
import { openSource, piecesOf } from "./open.ts";

/** Unpacks gzip as far as the result is read. */
export async function* inflate(packed: Pick<Opened, "next">): AsyncIterable<Uint8Array> {
  requireGlobals(["DecompressionStream"], "Unpack the file first, or serve it with Content-Encoding: gzip.");
  const input = new ReadableStream({
    async pull(controller) {
      const piece = await packed.next();
      if (piece) controller.enqueue(piece.slice());
      else controller.close();
    },
  });
  yield* piecesOf(await openSource(input.pipeThrough(new DecompressionStream("gzip"))));
}
