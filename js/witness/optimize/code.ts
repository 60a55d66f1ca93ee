import { type Bytes, concat } from "../../util/bytes.ts";
import { number, Reader } from "./binary.ts";

export const CALL = 0x10;

/** Gives the bytes that take an instruction's place, if any do. */
export type Edit = (opcode: number, immediate: number) => Uint8Array | undefined;

/** A function's body, with some of its instructions replaced. It knows those of WebAssembly 1.0. */
export function editCode(body: Uint8Array, edit: Edit): Bytes {
  const reader = new Reader(body);
  reader.list(() => [reader.number(), reader.byte()]);
  const parts = [];
  let copied = 0;
  while (!reader.isDone) {
    const start = reader.at;
    const opcode = reader.byte();
    const replacement = edit(opcode, readImmediates(opcode, reader));
    if (!replacement) continue;
    parts.push(body.subarray(copied, start), replacement);
    copied = reader.at;
  }
  return concat([...parts, body.subarray(copied)]);
}

export function renumberCalls(body: Uint8Array, renumber: (callee: number) => number): Bytes {
  return editCode(body, (opcode, callee) =>
    opcode === CALL ? Uint8Array.of(CALL, ...number(renumber(callee))) : undefined,
  );
}

/** Returns the last. */
function readImmediates(opcode: number, reader: Reader): number {
  const within = (first: number, last: number): boolean => opcode >= first && opcode <= last;
  // A table of branches, an indirect call, loads and stores, and constants of floating point.
  if (opcode === 0x0e) reader.list(() => reader.number());
  else if (opcode === 0x11 || within(0x28, 0x3e)) reader.number();
  else if (within(0x43, 0x44)) reader.at += opcode === 0x43 ? 4 : 8;
  // Blocks, branches, calls, variables, memory and integer constants. 0xfc starts a saturating conversion.
  const endsInNumber = within(2, 4) || within(0x0c, 0x11) || within(0x20, 0x42) || opcode === 0xfc;
  return endsInNumber && opcode !== 0x0f ? reader.number() : 0;
}
