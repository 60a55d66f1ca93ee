/** Runs crates/msm-circom-linker, which puts our field arithmetic into a witness module. */
import type { Range } from "../circom/snapshot.ts";
import type { Bytes } from "../util/bytes.ts";
import { breathe } from "../util/pace.ts";
import { LINKER, RUNTIMES } from "./embedded.ts";

const STACK_PAGES = 5;
/** The linker frees nothing. It needs this many pages for each of the module's, and the spare ones for what it adds. */
const PAGES_FOR_EACH = 8;
const SPARE_PAGES = 512;

/** Its numbers are addresses, and 0 is none. A span is the start and the length of some bytes. */
interface Linker {
  allocate(length: number): number;
  parse(span: number): number;
  runtime_for(host: number): number;
  start(host: number, runtime: number): number;
  step(linking: number): number;
  finish(linking: number): number;
}

/** The new module, if this one has circom's runtime. Whether it is malformed is for the engine to say. */
export async function optimize(module: Uint8Array, signal: AbortSignal): Promise<Bytes | undefined> {
  const maximum = Math.min(2 ** 16, SPARE_PAGES + PAGES_FOR_EACH * Math.ceil(module.length / 2 ** 16));
  const memory = new WebAssembly.Memory({ initial: STACK_PAGES, maximum });
  const { instance } = await WebAssembly.instantiate(decode(LINKER), { env: { memory } });
  const linker = instance.exports as unknown as Linker;
  const bytesOf = (span: number): Bytes => {
    const [start, length] = new Uint32Array(memory.buffer, span >>> 0, 2);
    return new Uint8Array(memory.buffer, start, length);
  };
  const parse = (bytes: Uint8Array): number => {
    const span = linker.allocate(bytes.length);
    bytesOf(span).set(bytes);
    return linker.parse(span);
  };
  const host = parse(module);
  const index = host ? linker.runtime_for(host) : -1;
  if (index < 0) return undefined;
  const linking = linker.start(host, parse(decode(RUNTIMES.map((row) => row[index]).join(""))));
  while (linking && linker.step(linking)) {
    await breathe();
    signal.throwIfAborted();
  }
  const optimized = linking && linker.finish(linking);
  await breathe();
  return optimized ? bytesOf(optimized).slice() : undefined;
}

/** If the module is optimized, a range of its memory that starts empty. */
export function readMark(module: WebAssembly.Module): Range | undefined {
  const [mark] = WebAssembly.Module.customSections(module, "msm-wasm");
  return mark?.byteLength === 8 ? ([...new Uint32Array(mark)] as Range) : undefined;
}

function decode(hex: string): Bytes {
  const view = new DataView(new ArrayBuffer(hex.length / 2 + 3));
  const padded = `${hex}000000`;
  for (let at = 0; at < hex.length; at += 8) view.setUint32(at / 2, parseInt(padded.slice(at, at + 8), 16));
  return new Uint8Array(view.buffer, 0, hex.length / 2);
}
