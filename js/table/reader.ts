import type { Opened } from "../source/kinds.ts";
import { Reader } from "../source/reader.ts";
import { ignore } from "../util/abort.ts";
import { MIB } from "../util/bytes.ts";
import type { Report } from "../util/progress.ts";
import {
  damagedTable,
  decodeHeader,
  fileBytes,
  TABLE_HEADER_BYTES,
  TABLE_TRAILER_BYTES,
  type TableHeader,
  wrongSize,
} from "./header.ts";

export interface Checksum {
  /** Resolves to the checksum of all bytes so far. */
  add(bytes: Uint8Array): Promise<{ checksum: Uint8Array }>;
}

/** Reads a table file from its header to its trailer, and checks its size and its checksum. */
export class TableReader {
  #reader: Reader;
  #size: number | undefined;
  #checksum: Checksum;
  #claimed = Number.POSITIVE_INFINITY;
  #summing: ReturnType<Checksum["add"]> | undefined;
  #reading: Promise<unknown> | undefined;
  #ending: Promise<void> | undefined;

  constructor(file: Opened, checksum: Checksum, report: Report) {
    this.#reader = new Reader(file, (position) => report(position / this.#claimed));
    this.#size = file.size;
    this.#checksum = checksum;
  }

  async readHeader(): Promise<TableHeader> {
    const header = decodeHeader(this.#summed(await this.#read(TABLE_HEADER_BYTES)), this.#size);
    this.#claimed = fileBytes(header);
    return header;
  }

  /** Up to `most` bytes of records, and none after the last. */
  readRecords(most: number): Promise<Uint8Array> {
    const count = Math.min(most, this.#claimed - TABLE_TRAILER_BYTES - this.#reader.position);
    const reading = this.#readExactly(count).then((records) => this.#summed(records));
    this.#reading = reading;
    return reading;
  }

  /** Passes over any records that are left, also those of a read that is under way. */
  readToEnd(): Promise<void> {
    this.#ending ??= (async () => {
      await this.#reading;
      while ((await this.readRecords(MIB)).length > 0) await this.#summing;
      const { checksum = [] } = (await this.#summing) ?? {};
      const trailer = await this.#readExactly(TABLE_TRAILER_BYTES);
      if ((await this.#read(1)).length > 0) throw wrongSize(this.#claimed, this.#reader.position);
      if (trailer.some((byte, i) => byte !== checksum[i])) throw damagedTable("its checksum does not match");
    })();
    return this.#ending;
  }

  #summed(bytes: Uint8Array): Uint8Array {
    if (bytes.length > 0) this.#summing = this.#checksum.add(bytes);
    this.#summing?.catch(ignore);
    return bytes;
  }

  async #readExactly(count: number): Promise<Uint8Array> {
    const bytes = count > 0 ? await this.#read(count) : new Uint8Array();
    if (bytes.length < count) throw wrongSize(this.#claimed, this.#reader.position);
    return bytes;
  }

  async #read(count: number): Promise<Uint8Array> {
    const bytes = await this.#reader.read(count);
    // A short read is the end of the file, or else a failure, which the next read throws.
    if (bytes.length < count) await this.#reader.next();
    return bytes;
  }
}
