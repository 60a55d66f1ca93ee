// Finds the base field's kernels in a module as it ships. It has no names, so they are told by their shapes.
import { readFileSync } from "node:fs";
import {
  itemsOf,
  listOf,
  number,
  Renumbering,
  SECTION,
  sectionsOf,
  sized,
} from "../../scripts/reorder/binary.mjs";

export type KernelName = "sub" | "sub_reduced" | "mul" | "mul_by_lane" | "square" | "mul_sub" | "square_sub";

interface Kernel {
  parameters: number;
  body: Uint8Array;
  /** How many of its instructions are among `opcodes`. */
  count(opcodes: string[]): number;
}

export type Kernels = Partial<Record<KernelName, Kernel>>;

// Opcodes, as their prefix and their number.
const LOOP = ["0 3"];
/** Calls and the stack pointer, which only a leaf does without. */
const NOT_A_LEAF = ["0 16", "0 17", "0 35"];
/** What compiled Rust has and generated code has not: blocks, stores of bytes, vector constants and xor. */
const COMPILED = ["0 2", "0 58", "253 12", "253 81"];
const STORES = ["0 54", "0 55", "253 11"];
const WIDE_SUMS = ["252 19", "252 20"];
const WIDE_PRODUCTS = ["252 22"];
const PRODUCTS = ["0 126", "253 220", "253 221", "253 263", "253 264"];
const I32 = 0x7f;

/** The functions that take only pointers, return nothing and call nothing, shortest first. */
function leavesOf(module: Uint8Array): Kernel[] {
  const sections = Object.fromEntries(sectionsOf(module));
  const types = itemsOf(sections[SECTION.type], (reader) => {
    reader.number();
    return { parameters: reader.sized(), results: reader.sized() };
  });
  const typeOf = itemsOf(sections[SECTION.function], (reader) => types[reader.number()]);
  const functions = itemsOf(sections[SECTION.code], (reader) => reader.sized()).flatMap((body, index) => {
    const { parameters, results } = typeOf[index];
    if (results.length > 0 || parameters.some((type) => type !== I32)) return [];
    const code = new Renumbering(body, (callee) => callee);
    const used: string[] = [];
    code.pass("nb".repeat(code.number()));
    while (!code.isDone) used.push(code.instruction().join(" "));
    const count = (opcodes: string[]): number => used.filter((opcode) => opcodes.includes(opcode)).length;
    return { parameters: parameters.length, body, count };
  });
  return functions
    .filter(({ count }) => count(NOT_A_LEAF) === 0)
    .sort((a, b) => a.body.length - b.body.length);
}

/** Generated kernels take the result, their operands and their constants. */
function vectorKernels(leaves: Kernel[]): Kernels {
  const generated = leaves.filter(({ count }) => count(COMPILED) === 0 && count(STORES) > 0);
  const products = generated.filter(({ count }) => count(PRODUCTS) > 10 * count(STORES));
  const stores = Math.max(...products.map(({ count }) => count(STORES)));
  const select = (kernels: Kernel[], operands: number, loops = 0): Kernel[] =>
    kernels.filter(
      ({ count, parameters }) =>
        count(STORES) === stores && parameters === operands + 2 && count(LOOP) === loops,
    );
  const sums = select(generated, 2).filter((kernel) => !products.includes(kernel));
  const [[mul], [mul_by_lane], [square]] = [select(products, 2), select(products, 2, 1), select(products, 1)];
  const [square_sub, mul_sub] = select(products, 3);
  return { sub: sums[0], sub_reduced: sums.at(-1), mul, mul_by_lane, square, mul_sub, square_sub };
}

/** These take the result and their operands, and work on one lane. The base field's store six limbs. */
function wideKernels(leaves: Kernel[]): Kernels {
  const ofBase = leaves.filter(
    ({ count }) => count(WIDE_SUMS) > 0 && count(STORES) > 0 && count(STORES) % 6 === 0,
  );
  const select = (operands: number, multiplies: boolean): Kernel[] =>
    ofBase.filter(
      ({ count, parameters }) => parameters === operands + 1 && count(WIDE_PRODUCTS) > 0 === multiplies,
    );
  const [[sub], [mul], [mul_sub, square_sub]] = [select(2, false), select(2, true), select(3, true)];
  return { sub, mul, mul_sub, square_sub };
}

/** Needs a curve whose base field has more limbs than its scalar field. */
export function findKernels(path: string, backend: string): Kernels {
  const found = (backend === "wide" ? wideKernels : vectorKernels)(leavesOf(readFileSync(path)));
  if (!found.mul || !found.sub) throw new Error(`${path} has no kernels of a known shape`);
  return Object.fromEntries(Object.entries(found).filter(([, kernel]) => kernel));
}

/** A module that exports these functions, in order, and has memory as far as their constants lie. */
export function moduleOf(kernels: Kernel[]): Uint8Array {
  const each = (item: (kernel: Kernel, index: number) => Uint8Array): Uint8Array => listOf(kernels.map(item));
  const sections = {
    [SECTION.type]: each(({ parameters }) =>
      Uint8Array.of(0x60, parameters, ...Array(parameters).fill(I32), 0),
    ),
    [SECTION.function]: each((_, index) => number(index)),
    [SECTION.memory]: Uint8Array.of(1, 0, 16),
    [SECTION.export]: each((_, index) => Uint8Array.of(...sized(Buffer.from(`f${index}`)), 0, index)),
    [SECTION.code]: each(({ body }) => sized(body)),
  };
  const parts = Object.entries(sections).flatMap(([id, content]) => [number(Number(id)), sized(content)]);
  return Buffer.concat([Buffer.from("\0asm\x01\0\0\0"), ...parts]);
}
