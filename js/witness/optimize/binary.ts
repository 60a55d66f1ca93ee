/** As much of WebAssembly's binary format as it takes to swap functions. What is malformed throws. */
import { type Bytes, concat, sum } from "../../util/bytes.ts";

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  export: 7,
  code: 10,
  data: 11,
  dataCount: 12,
};
export const HEADER_BYTES = 8;
export const I32_CONST = 0x41;
const END = 0x0b;

export class Reader {
  at = 0;
  readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    if (this.isDone) throw new RangeError("cut short");
    return this.bytes[this.at++];
  }

  /** LEB128, without a sign. */
  number(): number {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.byte();
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }

  /** Bytes that follow their length. */
  sized(): Uint8Array {
    const length = this.number();
    if (!(this.at + length <= this.bytes.length)) throw new RangeError("cut short");
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  name(): string {
    return new TextDecoder().decode(this.sized());
  }

  /** Items that follow their count, or the first few. */
  list<T>(read: (reader: Reader) => T, most = Infinity): T[] {
    const items = [];
    for (let left = Math.min(this.number(), most); left > 0; left--) items.push(read(this));
    return items;
  }

  rest(): Uint8Array {
    return this.bytes.subarray(this.at);
  }
}

export interface Section {
  id: number;
  content: Uint8Array;
}

export function sectionsOf(module: Uint8Array): Section[] {
  const reader = new Reader(module.subarray(HEADER_BYTES));
  const sections = [];
  while (!reader.isDone) sections.push({ id: reader.byte(), content: reader.sized() });
  return sections;
}

/** The items of a section, or its first few. */
export function itemsOf<T>(sections: Section[], id: number, read: (reader: Reader) => T, most?: number): T[] {
  const section = sections.find((section) => section.id === id);
  return section ? new Reader(section.content).list(read, most) : [];
}

/** The bytes of a function's type. */
export function readType(reader: Reader): Uint8Array {
  const start = reader.at;
  reader.byte();
  reader.sized();
  reader.sized();
  return reader.bytes.subarray(start, reader.at);
}

export function readExport(reader: Reader): { name: string; isFunction: boolean; index: number } {
  return { name: reader.name(), isFunction: reader.byte() === 0, index: reader.number() };
}

/** Of a function or a memory. */
export function readImport(reader: Reader): { name: string; isFunction: boolean } {
  reader.name();
  const { name, isFunction, index: hasMaximum } = readExport(reader);
  if (!isFunction) for (let limit = 0; limit <= hasMaximum; limit++) reader.number();
  return { name, isFunction };
}

/** Data with a fixed address, which is all that circom writes. */
export function readSegment(reader: Reader): { address: number; bytes: Uint8Array } {
  const [kind, opcode, address, end] = [reader.byte(), reader.byte(), reader.number(), reader.byte()];
  if (kind !== 0 || opcode !== I32_CONST || end !== END) throw new RangeError("another kind of data");
  return { address, bytes: reader.sized() };
}

/** LEB128 of a 32-bit number. */
export function number(value: number): Bytes {
  const bytes = [];
  let rest = value >>> 0;
  for (; rest >= 128; rest >>>= 7) bytes.push(rest | 128);
  return Uint8Array.of(...bytes, rest);
}

/** The parts after their length, still uncopied. */
export function sized(...parts: Uint8Array[]): Uint8Array[] {
  return [number(sum(parts.map((part) => part.length))), ...parts];
}

export function name(text: string): Bytes {
  return concat(sized(new TextEncoder().encode(text)));
}
