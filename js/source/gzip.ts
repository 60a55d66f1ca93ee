import { badFile, hasCode, MsmError, messageOf } from "../errors.ts";
import { ignore } from "../util/abort.ts";
import { describeSize, KIB, MIB } from "../util/bytes.ts";
import type { Report } from "../util/progress.ts";
import { type Kept, type ReadOptions, type Section, sizeOf } from "./file.ts";
import { inflate } from "./inflate.browser.ts";
import { openSource } from "./open.ts";
import { Reader } from "./reader.ts";
import { spool } from "./spool.browser.ts";

/** Points hardly shrink at all, and the sparsest keys by about ten. gzip itself reaches a thousand. */
const MAX_RATIO = 100;
const ALWAYS_ALLOWED = 256 * MIB;
/** A browser unpacks each piece whole, before the limit can be looked at. */
const PIECE_BYTES = 64 * KIB;

export interface GunzipOptions extends ReadOptions {
  /** The most bytes that may come out. Default: 100 times the packed size, or 256 MiB if that is more. */
  limit?: number | undefined;
  report?: Report | undefined;
}

export function gunzip(packed: Section, options?: GunzipOptions): Promise<Kept> {
  return spool(unpackedPieces(packed, options));
}

/** Damaged data is `BAD_FILE`, and so is passing the limit, as soon as that happens. */
export async function* unpackedPieces(
  packed: Section,
  { signal, report = ignore, limit }: GunzipOptions = {},
): AsyncGenerator<Uint8Array, undefined> {
  const total = sizeOf(packed);
  const most = limit ?? Math.max(MAX_RATIO * total, ALWAYS_ALLOWED);
  const reader = new Reader(await openSource(packed, signal), (position) => report(position / total));
  let size = 0;
  try {
    for await (const piece of inflate({ next: () => reader.next(PIECE_BYTES) })) {
      signal?.throwIfAborted();
      size += piece.length;
      if (size > most) {
        throw badFile(
          `The gzip data unpacks to more than the limit of ${describeSize(most)}; unpack it first`,
        );
      }
      yield piece;
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (hasCode(error, "BAD_FILE", "UNSUPPORTED")) throw error;
    const cause = error instanceof MsmError ? error.cause : error;
    throw badFile(`The gzip data is damaged or cut short (${messageOf(cause)})`);
  }
}
