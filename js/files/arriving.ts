/** The sections of a container, in the order in which they arrive. */
import type { ContainerKind } from "../source/identify.ts";
import type { Reader } from "../source/reader.ts";
import { concat, MIB } from "../util/bytes.ts";
import {
  cutShort,
  FILE_HEADER_BYTES,
  readSectionCount,
  readSectionHeader,
  SECTION_HEADER_BYTES,
} from "./container.ts";

export interface Body {
  id: number;
  length: number;
  /** Its next bytes. What is left unread is skipped. */
  read(count: number): Promise<Uint8Array>;
}

/** `size` is that of the whole file, where it is known. */
export async function* sectionsOf(
  reader: Reader,
  kind: ContainerKind,
  size?: number,
): AsyncGenerator<Body, undefined> {
  const take = async (count: number): Promise<Uint8Array> => {
    const bytes = await reader.read(count);
    // A short read is the end of the file, or else a failure, which the next read throws.
    if (bytes.length < count) await reader.next();
    return bytes;
  };
  const count = readSectionCount(await take(FILE_HEADER_BYTES), kind);
  for (let found = 0; found < count; found++) {
    const header = await take(SECTION_HEADER_BYTES);
    const start = reader.position;
    const { id, length } = readSectionHeader(
      header,
      kind,
      [found, count],
      (size ?? Number.MAX_SAFE_INTEGER) - start,
    );
    const ended = (): never => {
      throw cutShort(kind, id, length, reader.position - start);
    };
    // In steps, so that a false length allocates no more than has come.
    const read = async (bytes: number): Promise<Uint8Array> => {
      const parts: Uint8Array[] = [];
      for (let left = bytes; left > 0; left -= MIB) {
        const part = await take(Math.min(left, MIB));
        parts.push(part.length < Math.min(left, MIB) ? ended() : part);
      }
      return parts.length === 1 ? parts[0] : concat(parts);
    };
    yield { id, length, read };
    await reader.skip(start + length - reader.position);
    if (reader.position < start + length) ended();
  }
}
