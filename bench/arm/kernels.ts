// Finds the base field's kernels in a module as it ships. It has no names, so they are told by their shapes.
import { readFileSync } from "node:fs";
import loadWabt from "wabt";

export type KernelName = "sub" | "sub_reduced" | "mul" | "mul_by_lane" | "square" | "mul_sub" | "square_sub";

/** Each kernel that a module has, as WebAssembly text. */
export type Kernels = Partial<Record<KernelName, string>>;

interface Shape {
  text: string;
  operands: number;
  stores: number;
  multiplications: number;
}

const FEATURES = { relaxed_simd: true, threads: true, exceptions: true };
/** What compiled Rust has, and generated code has not. */
const COMPILED = /\b(call|call_indirect|global\.get|block|result|v128\.(const|xor)|i32\.store8)\b/;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function shapeOf(text: string): Shape {
  const parameters = text.match(/\(param ([^)]*)\)/)?.[1].split(" ") ?? [];
  return {
    text,
    // The others are the result and the constants.
    operands: parameters.length - 2,
    stores: count(text, /\.store\b/g),
    multiplications: count(text, /relaxed_n?madd|extmul|i64\.mul/g),
  };
}

/** Needs a curve whose base field has more limbs than its scalar field. */
export async function findKernels(path: string): Promise<Kernels> {
  const module = (await loadWabt()).readWasm(readFileSync(path), FEATURES);
  const functions = module.toText({}).split(/\n {2}(?=\()/);
  module.destroy();
  const leaves = functions.filter((text) => text.startsWith("(func") && !COMPILED.test(text)).map(shapeOf);
  const products = leaves.filter(
    ({ multiplications, stores }) => multiplications > 10 * stores && stores > 0,
  );
  const stores = Math.max(...products.map((shape) => shape.stores));

  /** Shortest first. */
  const select = (shapes: Shape[], operands: number, isByLane = false): string[] =>
    shapes
      .filter((shape) => shape.stores === stores && shape.operands === operands)
      .map(({ text }) => text)
      .filter((text) => /\bloop\b/.test(text) === isByLane)
      .sort((a, b) => a.length - b.length);
  const sums = select(
    leaves.filter((shape) => !products.includes(shape)),
    2,
  );
  const [[mul], [mul_by_lane], [square]] = [
    select(products, 2),
    select(products, 2, true),
    select(products, 1),
  ];
  const [square_sub, mul_sub] = select(products, 3);
  if (!mul || sums.length < 2) throw new Error(`${path} has no kernels of a known shape`);
  const found = { sub: sums[0], sub_reduced: sums.at(-1), mul, mul_by_lane, square, mul_sub, square_sub };
  return Object.fromEntries(Object.entries(found).filter(([, text]) => text));
}

/** A module that exports these functions, in order. */
export async function moduleOf(functions: string[]): Promise<Uint8Array> {
  const exported = functions.map((text, index) =>
    text.replace(/^\(func.*?\(type \d+\)/, `(func (export "f${index}")`),
  );
  const module = (await loadWabt()).parseWat(
    "kernels",
    `(module (memory 1) ${exported.join("\n")})`,
    FEATURES,
  );
  const bytes = module.toBinary({}).buffer.slice();
  module.destroy();
  return bytes;
}
