/** As much of WebAssembly's binary format as it takes to swap functions. What is malformed throws. */
import { type Bytes, sum } from "../../util/bytes.ts";

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  export: 7,
  start: 8,
  code: 10,
  data: 11,
  dataCount: 12,
};
export const HEADER_BYTES = 8;
const I32_CONST = 0x41;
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

  /** LEB128 with a sign, which an address of 2 GiB or more has. */
  address(): number {
    const start = this.at;
    const value = this.number();
    return (this.bytes[this.at - 1] & 64 ? value - 128 ** (this.at - start) : value) >>> 0;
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

  /** Items that follow their count. */
  list<T>(read: (reader: Reader) => T): T[] {
    const items = [];
    for (let left = this.number(); left > 0; left--) items.push(read(this));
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

/** Those of a module start after its header. */
export function sectionsOf(bytes: Uint8Array): Section[] {
  const reader = new Reader(bytes);
  const sections = [];
  while (!reader.isDone) sections.push({ id: reader.byte(), content: reader.sized() });
  return sections;
}

export function itemsOf<T>(sections: Section[], id: number, read: (reader: Reader) => T): T[] {
  const section = sections.find((section) => section.id === id);
  if (!section) return [];
  const reader = new Reader(section.content);
  const items = reader.list(read);
  if (!reader.isDone) throw new RangeError("too long");
  return items;
}

/** Those that the module defines, each with the index of its type. */
export function functionsOf(sections: Section[]): { type: number; body: Uint8Array }[] {
  const types = itemsOf(sections, SECTION.function, (reader) => reader.number());
  const bodies = itemsOf(sections, SECTION.code, (reader) => reader.sized());
  if (types.length !== bodies.length) throw new RangeError("a function lacks its body");
  return bodies.map((body, i) => ({ type: types[i], body }));
}

/** The bytes of a function's type: a tag, the types of its parameters after their count, and those of its results. */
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
  const [kind, opcode, address, end] = [reader.byte(), reader.byte(), reader.address(), reader.byte()];
  if (kind !== 0 || opcode !== I32_CONST || end !== END) throw new RangeError("another kind of data");
  return { address, bytes: reader.sized() };
}

/** LEB128 of a 32-bit number. */
export function number(value: number): Bytes {
  const bytes = new Uint8Array(Math.ceil((32 - Math.clz32(value | 1)) / 7));
  writeNumber(bytes, value);
  return bytes;
}

/** Fills `bytes` with LEB128, which may be longer than it need be. */
export function writeNumber(bytes: Uint8Array, value: number): void {
  for (let i = 0; i < bytes.length; i++)
    bytes[i] = ((value >>> (7 * i)) & 127) | (i + 1 < bytes.length ? 128 : 0);
}

/** The parts after their length, still uncopied. */
export function sized(parts: Uint8Array[]): Uint8Array[] {
  return [number(sum(parts.map((part) => part.length))), ...parts];
}
