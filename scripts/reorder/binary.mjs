/** As much of WebAssembly's binary format as it takes to renumber the functions of our modules. */

export class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  /** LEB128, without a sign. */
  number() {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * weight;
      if (!(byte >= 128)) return value;
    }
  }

  /** Bytes that follow their length. */
  sized() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }
}

/**
 * @param {number} value
 * @returns {Uint8Array}
 */
export function number(value) {
  return value < 128 ? Uint8Array.of(value) : Uint8Array.of((value & 127) | 128, ...number(value >>> 7));
}

/** @param {Uint8Array} bytes */
export const sized = (bytes) => Buffer.concat([number(bytes.length), bytes]);

export const HEADER_BYTES = 8;
export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  memory: 5,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
};

/**
 * @template T
 * @param {Uint8Array} section
 * @param {(reader: Reader) => T} read
 */
export function itemsOf(section, read) {
  const reader = new Reader(section);
  return Array.from({ length: reader.number() }, () => read(reader));
}

/** @param {Uint8Array[]} items */
export const listOf = (items) => Buffer.concat([number(items.length), ...items]);

/**
 * @param {Uint8Array} module
 * @returns {[id: number, content: Uint8Array][]}
 */
export function sectionsOf(module) {
  const reader = new Reader(module.subarray(HEADER_BYTES));
  const sections = [];
  while (!reader.isDone)
    sections.push(/** @type {[number, Uint8Array]} */ ([reader.number(), reader.sized()]));
  return sections;
}

/**
 * What follows each range of opcodes, by their prefix: `n` a number, `b` a byte, `v` a list of numbers, and `f` a
 * function's index. The first range that fits counts.
 * @type {Record<number, [first: number, last: number, shape: string][]>}
 */
const SHAPES = {
  0: [
    [0x00, 0x01, ""], // unreachable, nop
    [0x02, 0x04, "n"], // blocks
    [0x05, 0x05, ""], // else
    [0x0b, 0x0b, ""], // end
    [0x0c, 0x0d, "n"], // branches
    [0x0e, 0x0e, "vn"], // br_table
    [0x0f, 0x0f, ""], // return
    [0x10, 0x10, "f"], // call
    [0x11, 0x11, "nn"], // call_indirect
    [0x1a, 0x1b, ""], // drop, select
    [0x20, 0x26, "n"], // variables, tables
    [0x28, 0x3e, "nn"], // loads, stores
    [0x3f, 0x42, "n"], // the memory's size, integers
    [0x43, 0x43, "b".repeat(4)],
    [0x44, 0x44, "b".repeat(8)],
    [0x45, 0xc4, ""], // arithmetic
    [0xd0, 0xd0, "n"], // ref.null
  ],
  252: [
    [0, 7, ""], // saturating conversions
    [8, 8, "nn"], // memory.init
    [10, 10, "nn"], // memory.copy
    [9, 11, "n"], // data.drop, memory.fill
    [15, 17, "n"], // tables
    [19, 22, ""], // wide arithmetic
  ],
  253: [
    [0, 11, "nn"], // loads, stores
    [12, 13, "b".repeat(16)], // constants, shuffles
    [21, 34, "b"], // lanes
    [84, 91, "nnb"], // loads and stores of lanes
    [92, 93, "nn"],
    [14, 275, ""],
  ],
  254: [
    [3, 3, "b"], // fence
    [0, 78, "nn"], // atomics
  ],
};

/** Copies bytes as it reads them, with each function's index replaced. */
export class Renumbering extends Reader {
  /** @type {Uint8Array[]} */
  #parts = [];
  #copied = 0;

  /**
   * @param {Uint8Array} bytes
   * @param {(index: number) => number} renumber
   */
  constructor(bytes, renumber) {
    super(bytes);
    this.renumber = renumber;
  }

  /** @param {string} shape As in `SHAPES`. */
  pass(shape) {
    for (const part of shape) {
      const start = this.at;
      const value = part === "b" ? this.at++ : this.number();
      if (part === "v") this.pass("n".repeat(value));
      if (part !== "f") continue;
      this.#parts.push(this.bytes.subarray(this.#copied, start), number(this.renumber(value)));
      this.#copied = this.at;
    }
  }

  /** Passes one instruction, and gives its prefix, or 0, and its opcode. */
  instruction() {
    const first = this.bytes[this.at++];
    const [prefix, opcode] = first >= 252 ? [first, this.number()] : [0, first];
    const range = SHAPES[prefix].find(([from, to]) => from <= opcode && opcode <= to);
    if (!range) throw new RangeError(`The opcode ${prefix} ${opcode} is not known.`);
    this.pass(range[2]);
    return [prefix, opcode];
  }

  finish() {
    if (this.at !== this.bytes.length) throw new RangeError("The bytes do not end where their content does.");
    return Buffer.concat([...this.#parts, this.bytes.subarray(this.#copied)]);
  }
}
