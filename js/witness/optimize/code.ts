/** The instructions of a function. Only those that circom and our runtime use are known, and any other throws. */
import { type Bytes, concat } from "../../util/bytes.ts";
import { number, Reader } from "./binary.ts";

export const OP = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  br: 0x0c,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  drop: 0x1a,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  i32Const: 0x41,
  f64Const: 0x44,
  prefix: 0xfc,
};
export const TYPE = { i32: 0x7f, i64: 0x7e, none: 0x40 };

/** How many numbers follow each opcode. */
const IMMEDIATES = new Int8Array(256).fill(-1);
for (const [first, last, count] of [
  [0x00, 0x0f, 0], // control
  [0x02, 0x04, 1], // blocks
  [0x06, 0x0a, -1], // exceptions
  [0x0c, 0x0e, 1], // branches, of which br_table has a list first
  [0x10, 0x10, 1], // call
  [0x11, 0x11, 2], // call_indirect
  [0x1a, 0x1b, 0], // drop and select
  [0x20, 0x24, 1], // variables
  [0x28, 0x3e, 2], // loads and stores
  [0x3f, 0x42, 1], // the memory's size, and integers
  [0x44, 0x44, 0], // a double, which is eight bytes instead
  [0x45, 0xc4, 0], // arithmetic
  [0xfc, 0xfc, 1], // a saturating conversion
]) {
  IMMEDIATES.fill(count, first, last + 1);
}

export interface Body {
  /** Runs of local variables, as their count and type. */
  locals: number[][];
  code: Uint8Array;
}

export function readBody(body: Uint8Array): Body {
  const reader = new Reader(body);
  return { locals: reader.list(() => [reader.number(), reader.byte()]), code: reader.rest() };
}

/** `immediate` is the instruction's last. It stops when `visit` returns true. */
export function forEachInstruction(
  code: Uint8Array,
  from: number,
  visit: (opcode: number, immediate: number, start: number, end: number) => unknown,
): void {
  const reader = new Reader(code);
  for (reader.at = from; reader.at < code.length; ) {
    const start = reader.at++;
    const opcode = code[start];
    let immediate = 0;
    if (opcode === OP.brTable) reader.list(() => reader.number());
    for (let left = IMMEDIATES[opcode]; left > 0; left--) immediate = reader.number();
    if (opcode === OP.f64Const) reader.at += 8;
    if (IMMEDIATES[opcode] < 0 || (opcode === OP.prefix && immediate > 7))
      throw new RangeError(`opcode ${opcode}`);
    if (visit(opcode, immediate, start, reader.at) === true) return;
  }
}

/** `edit` gives the bytes that take an instruction's place, if any do. */
export function editCode(
  code: Uint8Array,
  edit: (opcode: number, immediate: number) => Uint8Array | undefined,
): Bytes {
  const parts = [];
  let copied = 0;
  forEachInstruction(code, 0, (opcode, immediate, start, end) => {
    const replacement = edit(opcode, immediate);
    if (!replacement) return;
    parts.push(code.subarray(copied, start), replacement);
    copied = end;
  });
  parts.push(code.subarray(copied));
  return concat(parts);
}

export function instruction(opcode: number, immediate: number): Bytes {
  return Uint8Array.of(opcode, ...number(immediate));
}

export function isLocal(opcode: number): boolean {
  return opcode >= OP.localGet && opcode <= OP.localTee;
}

export function opensBlock(opcode: number): boolean {
  return opcode >= OP.block && opcode <= OP.if;
}
