/** A block's frame. Each checksum continues the one before, which ties a block to its place and its file. */
import type { Reader } from "../../source/reader.ts";
import { concat, MIB, sum, viewOf } from "../../util/bytes.ts";
import { crc32 } from "../../util/crc32.ts";
import { Cursor } from "./cursor.ts";
import { cutShort, damaged } from "./damage.ts";
import { compress, expand } from "./lz.ts";

/** A u32 each: the block's length, its count of items, its tokens' length, and their coded length. */
const HEAD_BYTES = 16;
const CHECKSUM_BYTES = 4;
const MAX_BLOCK_BYTES = 4 * MIB;
/** No block unpacks to more than so many times its length. The writer pads one that would. */
export const MAX_EXPANSION = 512;

/** What the blocks of a section hold. */
export interface Items {
  /** Of one, unpacked. */
  bytes: number;
  /** The most in a block. */
  most: number;
}

export const MAX_RECORDS = 16384;
export const BYTES: Items = { bytes: 1, most: MIB };
export const recordsOf = (bytes: number): Items => ({ bytes, most: MAX_RECORDS });

/** Its `tokens` are compressed, and what would not shrink is `stored`. */
export interface Block<Tokens, Stored> {
  count: number;
  tokens: Tokens;
  stored: Stored;
}

export type BlockToWrite = Block<Uint8Array, Uint8Array[]>;
export type ReadBlock = Block<Cursor, Cursor>;

export class BlockWriter {
  #checksum: number;

  constructor(headerChecksum: number) {
    this.#checksum = headerChecksum;
  }

  write({ count, tokens, stored }: BlockToWrite, items: Items): Uint8Array {
    const lz = compress(tokens);
    const parts = [new Uint8Array(HEAD_BYTES), lz.coded, ...lz.stored, ...stored];
    const used = sum(parts.map((part) => part.length));
    const length = Math.max(used + CHECKSUM_BYTES, Math.ceil((count * items.bytes) / MAX_EXPANSION));
    const bytes = concat([...parts, new Uint8Array(length - used)]);
    const view = viewOf(bytes);
    for (const [i, word] of [length, count, tokens.length, lz.coded.length].entries()) {
      view.setUint32(4 * i, word, true);
    }
    this.#checksum = crc32(bytes.subarray(0, -CHECKSUM_BYTES), this.#checksum);
    view.setUint32(length - CHECKSUM_BYTES, this.#checksum, true);
    return bytes;
  }
}

export class BlockReader {
  readonly #reader: Reader;
  #checksum: number;

  constructor(reader: Reader, headerChecksum: number) {
    this.#reader = reader;
    this.#checksum = headerChecksum;
  }

  /** The blocks of a section of `total` items. */
  async *section(total: number, items: Items): AsyncGenerator<ReadBlock> {
    for (let left = total; left > 0; ) {
      const block = await this.#next(Math.min(left, items.most), items.bytes);
      left -= block.count;
      yield block;
    }
  }

  async #next(most: number, itemBytes: number): Promise<ReadBlock> {
    const name = `the block at byte ${this.#reader.position}`;
    const head = await this.#read(HEAD_BYTES);
    const [length, count, tokenBytes, codedBytes] = [0, 4, 8, 12].map((at) =>
      viewOf(head).getUint32(at, true),
    );
    if (
      length < Math.max(HEAD_BYTES + codedBytes + CHECKSUM_BYTES, (count * itemBytes) / MAX_EXPANSION) ||
      length > MAX_BLOCK_BYTES ||
      count < 1 ||
      count > most ||
      tokenBytes > count * itemBytes
    ) {
      throw damaged(`${name} has impossible sizes`);
    }
    const before = crc32(head, this.#checksum);
    const rest = await this.#read(length - HEAD_BYTES);
    const body = rest.subarray(0, -CHECKSUM_BYTES);
    this.#checksum = crc32(body, before);
    if (this.#checksum !== viewOf(rest).getUint32(body.length, true))
      throw damaged(`${name} fails its checksum`);
    const stored = new Cursor(body);
    return { count, tokens: new Cursor(expand(stored.take(codedBytes), stored, tokenBytes)), stored };
  }

  async #read(count: number): Promise<Uint8Array> {
    const bytes = await this.#reader.read(count);
    if (bytes.length < count) throw await cutShort(this.#reader);
    return bytes;
  }
}
