/** The build swaps this file for inflate.node.ts in Node's bundles. */
import { requireGlobals } from "../platform/globals.ts";
import { ignore } from "../util/abort.ts";
import { type Bytes, concat, viewOf } from "../util/bytes.ts";
import { isGzip } from "./identify.ts";
import type { Opened } from "./kinds.ts";

/** The length of the signature that starts a member, and of the size that ends one (RFC 1952). */
const FIELD_BYTES = 4;

interface Part {
  bytes: Bytes;
  /** Where a signature follows: the size that a member which ended here would have, modulo 2^32. */
  memberSize?: number;
}

/**
 * Unpacks gzip as far as the result is read. `DecompressionStream` takes one member, and does not say where
 * that ends. It ends where a signature follows the very number of bytes that have come out.
 */
export async function* inflate(packed: Pick<Opened, "next">): AsyncIterable<Uint8Array> {
  requireGlobals(["DecompressionStream"], "Unpack the file first, or serve it with Content-Encoding: gzip.");
  const parts = cutAtSignatures(packed);
  for (let hasMore = true; hasMore; ) {
    const { readable, writable } = new DecompressionStream("gzip");
    const [reader, writer] = [readable.getReader(), writable.getWriter()];
    let size = 0;
    const feed = async (): Promise<boolean> => {
      for (let part = (await parts.next()).value; part; part = (await parts.next()).value) {
        if (part.bytes.length > 0) await writer.write(part.bytes);
        if (part.memberSize === size % 2 ** 32) return true;
      }
      return false;
    };
    const feeding = feed();
    feeding
      .then(
        () => writer.close(),
        (error) => writer.abort(error),
      )
      .catch(ignore);
    try {
      for (let piece = (await reader.read()).value; piece; piece = (await reader.read()).value) {
        size += piece.length;
        yield piece;
      }
    } finally {
      reader.cancel().catch(ignore);
    }
    hasMore = await feeding;
  }
}

/** The byte before a signature comes by itself: a stream takes it only once all earlier output has been read. */
async function* cutAtSignatures(packed: Pick<Opened, "next">): AsyncGenerator<Part, undefined> {
  let window = new Uint8Array();
  let from = 0;
  for (let piece = await packed.next(); piece; piece = await packed.next()) {
    window = concat([window, piece]);
    const first = window.indexOf(0x1f, Math.max(from + 1, FIELD_BYTES));
    for (let at = first; at >= 0; at = window.indexOf(0x1f, at + 1)) {
      if (window[at + 1] !== 0x8b || !isGzip(window.subarray(at, at + FIELD_BYTES))) continue;
      yield { bytes: window.subarray(from, at - 1) };
      yield {
        bytes: window.subarray(at - 1, at),
        memberSize: viewOf(window).getUint32(at - FIELD_BYTES, true),
      };
      from = at;
    }
    // A signature may have begun in the last bytes, with its size before them.
    const end = Math.max(from, window.length - FIELD_BYTES);
    yield { bytes: window.subarray(from, end) };
    from = Math.min(end, FIELD_BYTES);
    window = window.subarray(end - from);
  }
  yield { bytes: window.subarray(from) };
}
