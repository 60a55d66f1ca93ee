/** Tiny wasm modules, which show what the host's engine does. */

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00];
const F64 = 0x7c;
const NAME = [1, "f".charCodeAt(0)];
/** The memory `f.f`: shared, of 0 to 65,536 pages. */
const SHARED_MEMORY = [...NAME, ...NAME, 2, 3, 0, 0x80, 0x80, 0x04];

export const LOCAL_GET = 0x20;

/** A module whose export `f` takes three f64 and returns what `code` leaves. */
export function assemble(code: number[], hasMemory = false): Uint8Array<ArrayBuffer> {
  const sized = (bytes: number[]): number[] => [bytes.length, ...bytes];
  const types = [1, ...sized([1, 0x60, 3, F64, F64, F64, 1, F64])];
  const imports = hasMemory ? [2, ...sized([1, ...SHARED_MEMORY])] : [];
  const functions = [3, ...sized([1, 0])];
  const exports = [7, ...sized([1, ...NAME, 0, 0])];
  const bodies = [10, ...sized([1, ...sized([0, ...code, 0x0b])])];
  return Uint8Array.from([PREAMBLE, types, imports, functions, exports, bodies].flat());
}

export function instantiate(code: number[], memory?: WebAssembly.Memory): (...args: number[]) => number {
  const module = new WebAssembly.Module(assemble(code, memory !== undefined));
  return new WebAssembly.Instance(module, memory && { f: { f: memory } }).exports.f as () => number;
}

export function succeeds(test: () => unknown): boolean {
  try {
    return test() !== false;
  } catch {
    return false;
  }
}

/** A content security policy can forbid it, and hosts such as Cloudflare Workers always do. */
export function canCompileWasm(): boolean {
  return succeeds(() => new WebAssembly.Module(Uint8Array.from(PREAMBLE)));
}
