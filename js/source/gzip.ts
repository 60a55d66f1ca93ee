import { badFile, MsmError, messageOf } from "../errors.ts";
import type { Section } from "../types.ts";
import { describeSize, KIB, MIB } from "../util/bytes.ts";
import { inflate } from "./inflate.browser.ts";
import type { Opened } from "./kinds.ts";
import { openSource } from "./open.ts";
import { Reader } from "./reader.ts";

/** Points hardly shrink at all, and the sparsest keys by about ten. gzip itself reaches a thousand. */
const MAX_RATIO = 100;
const ALWAYS_ALLOWED = 256 * MIB;
/** A browser unpacks each piece whole, before the limit can be looked at. */
const PIECE_BYTES = 64 * KIB;

export async function* unpackedPieces(packed: Section): AsyncGenerator<Uint8Array, undefined> {
  yield* unpack(await openSource(packed));
}

/** Damaged data is `BAD_FILE`, and so is passing the limit, as soon as that happens. */
export async function* unpack(
  packed: Pick<Opened, "size" | "next">,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array, undefined> {
  const reader = new Reader(packed);
  let size = 0;
  try {
    for await (const piece of inflate({ next: () => reader.next(PIECE_BYTES) })) {
      signal?.throwIfAborted();
      size += piece.length;
      const most = Math.max(MAX_RATIO * Math.max(packed.size ?? 0, reader.position), ALWAYS_ALLOWED);
      if (size > most) {
        throw badFile(
          `The gzip data unpacks to more than the limit of ${describeSize(most)}; unpack it first`,
        );
      }
      yield piece;
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof MsmError) throw error;
    throw badFile(`The gzip data is damaged or cut short (${messageOf(error)})`);
  }
}
