import { badOption } from "../errors.ts";
import type { LazySection } from "../types.ts";
import { type Bytes, MIB } from "../util/bytes.ts";

const PIECE_BYTES = 2 * MIB;

/** Resolves to just those bytes, in a buffer of their own. */
export type ReadRange = (start: number, end: number) => Promise<Bytes>;

/**
 * A plain object of closures: every bundle knows it by its shape, and a structured clone refuses it.
 * It gets its bytes from `read`.
 */
export function lazySection(read: ReadRange, size: number, offset = 0): LazySection {
  const clamp = (given: number): number => {
    const index = Math.trunc(given) || 0;
    return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
  };
  const bytes = (): Promise<Bytes> => read(offset, offset + size);
  async function* pieces(): AsyncGenerator<Bytes, undefined> {
    for (let at = 0; at < size; at += PIECE_BYTES) yield read(offset + at, offset + clamp(at + PIECE_BYTES));
  }
  const section: LazySection = {
    size,
    slice: (start = 0, end = size) =>
      lazySection(read, Math.max(clamp(end) - clamp(start), 0), offset + clamp(start)),
    bytes,
    arrayBuffer: async () => (await bytes()).buffer,
    text: async () => new TextDecoder().decode(await bytes()),
    stream: () => streamOf(pieces()),
    [Symbol.asyncIterator]: pieces,
  };
  // Built-in code would otherwise take it for the text "[object Object]", or for an empty list.
  return Object.defineProperties(section, {
    [Symbol.toPrimitive]: { value: refuse },
    [Symbol.iterator]: { value: refuse },
  });
}

function streamOf(pieces: AsyncIterator<Bytes, undefined>): ReadableStream<Bytes> {
  return new ReadableStream({
    async pull(controller) {
      const { value } = await pieces.next();
      if (value) controller.enqueue(value);
      else controller.close();
    },
  });
}

function refuse(): never {
  throw badOption("This section of a file is no Blob. Pass its stream(), or what its bytes() resolves to.");
}
