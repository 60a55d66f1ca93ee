import { requireGlobals } from "../platform/globals.ts";
import { type Bytes, MIB } from "../util/bytes.ts";

const PIECE_BYTES = 2 * MIB;

/** Resolves to just those bytes, in a buffer of their own. */
export type ReadRange = (start: number, end: number) => Promise<Bytes>;

/** A `Blob` whose methods get their bytes from `read`. Built-in code, such as `new Blob`, finds it empty. */
export function lazyBlob(read: ReadRange, size: number, offset = 0): Blob {
  requireGlobals(["Blob"], "Pass the file's bytes in one piece.");
  const clamp = (index: number): number => (index < 0 ? Math.max(size + index, 0) : Math.min(index, size));
  const slice = (start = 0, end = size): Blob =>
    lazyBlob(read, Math.max(clamp(end) - clamp(start), 0), offset + clamp(start));
  const bytes = (): Promise<Bytes> => read(offset, offset + size);
  const stream = (): ReadableStream<Bytes> => {
    let at = 0;
    return new ReadableStream({
      async pull(controller) {
        if (at === size) return controller.close();
        const start = at;
        at = clamp(at + PIECE_BYTES);
        controller.enqueue(await read(offset + start, offset + at));
      },
    });
  };
  return Object.assign(Object.defineProperty(new Blob([]), "size", { value: size }), {
    slice,
    bytes,
    stream,
    arrayBuffer: async () => (await bytes()).buffer,
    text: async () => new TextDecoder().decode(await bytes()),
  });
}
