/** The one way for a large file: through the download, the cache, gzip and its hash, as it arrives. */

import { badOption } from "../errors.ts";
import type { Section } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { type Bytes, sum } from "../util/bytes.ts";
import type { Chunk } from "./chunk.ts";
import { join, locate, sizeOf } from "./file.ts";
import { unpack } from "./gzip.ts";
import { isGzip } from "./identify.ts";
import { adopt, type Opened } from "./kinds.ts";
import { piecesOf, readAll } from "./open.ts";
import { inTurns } from "./reader.ts";
import { type Reading, type ReadingOptions, readChunks } from "./reading.ts";

export interface TrustedOptions extends Omit<ReadingOptions, "nameOf"> {
  /** For messages, such as "The key". */
  name: string;
}

/** A file's unpacked bytes. A piece may be a view of the caller's, and must not be changed or transferred. */
export interface TrustedFile extends Opened {
  /** The same bytes for random access, where they lie at hand. They are vouched for once the end is read. */
  readonly inPlace: Section | undefined;
  /** Whether the first chunk comes from the cache. */
  readonly isFromCache: boolean;
  /** Aborts once this pass over the file is over, or known to be in vain. */
  readonly signal: AbortSignal;
  /** Tells progress the size that the file's own header claims, which an encoding hides. */
  expect(size: number): void;
  /** The same, where the header tells the size only roughly. */
  estimate(size: number): void;
}

/**
 * Gives `consume` a source, a location or a list of those that are a file's chunks. Reading the end throws
 * unless the hashes have matched, and what `consume` leaves unread is read after it. If the file is another
 * than the pinned one, that is the error. `consume` is called again, with the file from its start, after a
 * damaged cache entry or a change on the server, so it frees what it has made whenever it fails.
 */
export async function readTrusted<T>(
  given: unknown,
  options: TrustedOptions,
  consume: (file: TrustedFile) => Promise<T>,
): Promise<T> {
  const { name, integrity, cache } = options;
  const isList = Array.isArray(given);
  const nameOf = (index: number): string => (isList ? `Chunk ${index} of ${name.toLowerCase()}` : name);
  const sources = adopt<unknown[]>(isList ? given : [given]).map((source, i) => locate(source, nameOf(i)));
  if (cache && !integrity)
    throw badOption("cache needs integrity, which is the name that a file is stored under.");
  return readChunks(sources, { ...options, nameOf }, async (reading) => {
    const file = await reading.awaitInput(openTrusted(reading, name));
    const value = await consume(file);
    if (integrity || !file.inPlace) while (await reading.awaitInput(file.next()));
    return value;
  });
}

/** For a file that is needed in one piece, such as a circuit. */
export function readWhole(given: unknown, options: TrustedOptions): Promise<Bytes> {
  return readTrusted(given, options, readAll);
}

async function openTrusted(reading: Reading, name: string): Promise<TrustedFile> {
  const { chunks, signal } = reading;
  const [first]: readonly (Chunk | undefined)[] = chunks;
  await first?.open();
  const isPacked = first !== undefined && isGzip(first.head);
  const sections = isPacked ? undefined : await sectionsOf(chunks);
  const inPlace = sections && join(sections, name);
  const total = (sizes: (number | undefined)[]): number | undefined =>
    isPacked || sizes.includes(undefined) ? undefined : sum(sizes as number[]);
  const pieces = contentOf(chunks, isPacked, signal);
  const next = inTurns(async () => {
    const { value } = await pieces.next();
    if (!value) await reading.verify();
    return value;
  });
  const alone = chunks.length === 1 && !isPacked ? first : undefined;
  reading.advance = next;
  return {
    size: inPlace ? sizeOf(inPlace) : total(chunks.map(({ size }) => size)),
    announced: total(chunks.map(({ size, announced }) => size ?? announced)),
    inPlace,
    isFromCache: first?.isFromCache ?? false,
    signal,
    next,
    expect: (total) => alone?.expect({ total }),
    estimate: (estimate) => alone?.expect({ estimate }),
    close: ignore,
  };
}

async function sectionsOf(chunks: readonly Chunk[]): Promise<Section[] | undefined> {
  const sections: Section[] = [];
  for (const chunk of chunks) {
    const section = await chunk.section();
    if (!section) return undefined;
    sections.push(section);
  }
  return sections;
}

function piecesOfChunk({ next }: Chunk): AsyncGenerator<Uint8Array, undefined> {
  return piecesOf({ next, close: ignore });
}

/** If the first chunk is gzipped, each may be by itself, or one gzip file may have been cut into several. */
async function* contentOf(
  chunks: readonly Chunk[],
  isPacked: boolean,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array, undefined> {
  const left = chunks.slice();
  for (let chunk = left.shift(); chunk; chunk = left.shift()) {
    await chunk.open();
    yield* isPacked && isGzip(chunk.head) ? unpacked(chunk, left, signal) : piecesOfChunk(chunk);
  }
}

/** The gzip file that starts in `first`. It takes from `left` the chunks that it goes on in. */
async function* unpacked(
  first: Chunk,
  left: Chunk[],
  signal: AbortSignal,
): AsyncGenerator<Uint8Array, undefined> {
  let obstacle: unknown;
  async function* packedPieces(): AsyncGenerator<Uint8Array, undefined> {
    yield* piecesOfChunk(first);
    while (left.length > 0) {
      // A chunk that cannot be opened fails in its turn, once those before it are in the cache.
      obstacle = await left[0].open().then(ignore, (error) => error);
      if (isGzip(left[0].head) || !(await first.mayGoOn())) return;
      first.judge();
      if (obstacle) return;
      yield* piecesOfChunk(left.shift() as Chunk);
    }
  }
  await first.expectUnpacked();
  const packed = packedPieces();
  const next = async (): Promise<Uint8Array | undefined> => (await packed.next()).value;
  try {
    for await (const piece of unpack({ size: first.size, next }, signal)) {
      first.addUnpacked(piece);
      yield piece;
    }
  } catch (error) {
    throw obstacle ?? error;
  }
  // Zeros may pad the end.
  while (await next());
  first.addUnpacked(undefined);
  first.judge();
}
