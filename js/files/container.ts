// The container of zkey, ptau and wtns files: four ASCII bytes, a u32 version and a u32 count, then
// sections in any order, each a u32 id, a u64 length and a body. All integers are little-endian.

import { badFile, type MsmError } from "../errors.ts";
import {
  bytesOf,
  type FileSource,
  openFile,
  type ReadOptions,
  type Section,
  sizeOf,
  sliceOf,
} from "../source/file.ts";
import {
  BROTLI_HINT,
  type ContainerKind,
  containerKind,
  IDENTIFYING_BYTES,
  whatItIs,
} from "../source/identify.ts";

const NEWEST_VERSION: Record<ContainerKind, number> = { zkey: 2, ptau: 1, wtns: 2 };

export const FILE_HEADER_BYTES = 12;
export const SECTION_HEADER_BYTES = 12;
/** Real files have under 20. Each costs a read. */
const MAX_SECTIONS = 256;
/** More than the fields of any header that we read. */
export const MAX_HEADER_BYTES = 1024;
/** Of any curve in use, and few enough to print. */
const MAX_MODULUS_BYTES = 96;

export function littleEndian(bytes: Uint8Array): bigint {
  return bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
}

/** Reads little-endian fields one after another. */
export class Fields {
  #bytes: Uint8Array;
  readonly #what: string;

  constructor(bytes: Uint8Array, what: string) {
    this.#bytes = bytes;
    this.#what = what;
  }

  bytes(width: number): Uint8Array {
    if (width > this.#bytes.length) throw badFile(`${this.#what} is cut short or damaged`);
    const field = this.#bytes.subarray(0, width);
    this.#bytes = this.#bytes.subarray(width);
    return field;
  }

  integer(width: number): bigint {
    return littleEndian(this.bytes(width));
  }

  u32(): number {
    return Number(this.integer(4));
  }

  /** A u32 width, then a prime of that many bytes. */
  modulus(): Modulus {
    const width = this.u32();
    if (width > MAX_MODULUS_BYTES)
      throw badFile(`${this.#what} is damaged: it claims a prime of ${width} bytes`);
    return { width, value: this.integer(width) };
  }
}

export interface Modulus {
  width: number;
  value: bigint;
}

export class Container {
  readonly kind: ContainerKind;
  /** The file's header, and its sections with theirs in the order of their ids. */
  readonly partsInOrder: Section[];
  readonly #sections: Map<number, Section[]>;

  private constructor(kind: ContainerKind, sections: Map<number, Section[]>, partsInOrder: Section[]) {
    this.kind = kind;
    this.partsInOrder = partsInOrder;
    this.#sections = sections;
  }

  /** Finds the sections, reading none of their bodies. */
  static async open(source: FileSource, kind: ContainerKind, options?: ReadOptions): Promise<Container> {
    const file = await openFile(source, options);
    const head = await bytesOf(sliceOf(file, 0, FILE_HEADER_BYTES));
    if (containerKind(head) !== kind) checkKind(await bytesOf(sliceOf(file, 0, IDENTIFYING_BYTES)), kind);
    const count = readSectionCount(head, kind);
    const sections = new Map<number, Section[]>();
    const parts: [number, Section][] = [[-1, head]];
    for (let found = 0, position = FILE_HEADER_BYTES; found < count; found++) {
      const start = position + SECTION_HEADER_BYTES;
      const header = await bytesOf(sliceOf(file, position, start));
      const { id, length } = readSectionHeader(header, kind, [found, count], sizeOf(file) - start);
      parts.push([id, sliceOf(file, position, start + length)]);
      position = start + length;
      sections.set(id, [...(sections.get(id) ?? []), sliceOf(file, start, position)]);
    }
    return new Container(
      kind,
      sections,
      parts.sort(([a], [b]) => a - b).map(([, part]) => part),
    );
  }

  has(id: number): boolean {
    return this.#sections.has(id);
  }

  async header(id: number, name = "header"): Promise<Fields> {
    const bytes = await bytesOf(sliceOf(this.#section(id, name), 0, MAX_HEADER_BYTES));
    return new Fields(bytes, `The ${this.kind} file's ${name} (section ${id})`);
  }

  /** A section that the header says has `count` records of `size` bytes, after `skipped` other bytes. */
  records(id: number, name: string, count: number, size: number, skipped = 0): Section {
    const section = this.#section(id, name);
    checkSectionSize(this.kind, id, name, sizeOf(section), [count, size, skipped]);
    return sliceOf(section, skipped, sizeOf(section));
  }

  #section(id: number, name: string): Section {
    const [section, another] = this.#sections.get(id) ?? [];
    if (section && !another) return section;
    return sectionFault(this.kind, id, name, another ? "appears more than once" : "is missing");
  }
}

/** `left` bytes follow it. It is the header after `found` of `count`. */
export function readSectionHeader(
  bytes: Uint8Array,
  kind: ContainerKind,
  [found, count]: [number, number],
  left: number,
): { id: number; length: number } {
  const fields = new Fields(bytes, `The ${kind} file, after ${found} of its ${count} sections,`);
  const [id, length] = [fields.u32(), fields.integer(8)];
  if (length > left) throw cutShort(kind, id, length, left);
  return { id, length: Number(length) };
}

export function cutShort(kind: ContainerKind, id: number, length: number | bigint, left: number): MsmError {
  // In a damaged witness, what passes for a section's header may be part of a value.
  const claim =
    kind === "wtns" ? "a section claims more bytes than" : `section ${id} claims ${length} bytes and ${left}`;
  return badFile(`The ${kind} file is cut short: ${claim} are left; fetch it again`);
}

export function sectionFault(kind: ContainerKind, id: number, name: string, fault: string): never {
  throw badFile(`The ${kind} file is damaged: section ${id} (${name}) ${fault}`);
}

/** The header says that the section has `count` records of `size` bytes, after `skipped` other bytes. */
export function checkSectionSize(
  kind: ContainerKind,
  id: number,
  name: string,
  length: number,
  [count, size, skipped = 0]: [number, number, number?],
): void {
  if (length === skipped + count * size) return;
  sectionFault(
    kind,
    id,
    name,
    `has ${length} bytes, but the header calls for ${count} items of ${size} bytes`,
  );
}

export function readSectionCount(head: Uint8Array, kind: ContainerKind): number {
  const fields = new Fields(head.subarray(4), `The ${kind} file`);
  const version = fields.u32();
  if (version < 1 || version > NEWEST_VERSION[kind]) {
    throw badFile(
      `The ${kind} file has version ${version}, and versions up to ${NEWEST_VERSION[kind]} can be read`,
    );
  }
  const count = fields.u32();
  if (count > MAX_SECTIONS) {
    throw badFile(
      `The ${kind} file is damaged: it claims ${count} sections, and the limit is ${MAX_SECTIONS}`,
    );
  }
  return count;
}

/** Refuses a file that starts with `head`, unless it is of the `wanted` kind. */
export function checkKind(head: Uint8Array, wanted: ContainerKind): void {
  if (containerKind(head) === wanted) return;
  const kind = head.length === 0 ? "empty" : whatItIs(head);
  throw badFile(
    `Not a ${wanted} file: ${kind ? `it is ${kind}` : `it does not start with "${wanted}". ${BROTLI_HINT}`}`,
  );
}
