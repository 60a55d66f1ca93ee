/**
 * Modules that need no glue, so that worker.js can run them without growing. They import only a memory. `argument`
 * gives room for each argument in turn, and a function gives the address of three words: where its answer lies, how
 * long it is, and whether it is a refusal in JSON.
 */
import { messageOf } from "../errors.ts";
import type { Bytes } from "../util/bytes.ts";
import { SELF_TEST_FAILED } from "../wasm/instance.ts";
import { reserveMemory } from "../wasm/memory.ts";
import { isRefusal, type Refusal } from "../wasm/surface.ts";
import { widensVectorsSlowly } from "../wasm/widening.ts";
import type { Reply } from "./protocol.ts";

export interface PlainInstance {
  /** Throws a `Refusal`. */
  call(name: string, args: readonly Uint8Array[]): Bytes;
  memoryUsed(): number;
}

/** The first has the module. Its client waits for each answer before it asks again. */
export interface PlainRequest {
  type: "plain";
  start?: [module: WebAssembly.Module, maxMemory: number];
  name: string;
  args: readonly Uint8Array[];
}

export async function startPlain(module: WebAssembly.Module, maxMemory: number): Promise<PlainInstance> {
  const { memory, limit } = reserveMemory(maxMemory, "unshared");
  const instance = await WebAssembly.instantiate(module, { env: { memory } });
  const exports = instance.exports as Record<string, (...args: number[]) => number>;
  if (!exports.start(limit, Number(widensVectorsSlowly()))) {
    throw { code: "UNSUPPORTED", message: SELF_TEST_FAILED } satisfies Refusal;
  }
  return {
    call(name, args) {
      for (const bytes of args) {
        const address = exports.argument(bytes.length) >>> 0;
        if (address) new Uint8Array(memory.buffer).set(bytes, address);
      }
      const words = exports[name]() >>> 0;
      const [address, length, isRefused] = new Uint32Array(memory.buffer, words, 3);
      const answer = new Uint8Array(memory.buffer, address, length).slice();
      if (isRefused) throw JSON.parse(new TextDecoder().decode(answer));
      return answer;
    },
    memoryUsed: () => memory.buffer.byteLength,
  };
}

export function servePlain(reply: (reply: Reply) => void): (request: PlainRequest) => Promise<void> {
  let instance: PlainInstance;
  return async ({ start, name, args }) => {
    try {
      if (start) instance = await startPlain(...start);
      const value = instance.call(name, args);
      reply({ type: "news", id: 0, news: { memoryUsed: instance.memoryUsed() } });
      reply({ type: "result", id: 0, value, isSecret: false, ms: 0 });
    } catch (thrown) {
      reply(
        isRefusal(thrown)
          ? { type: "refusal", id: 0, refusal: thrown }
          : { type: "trap", message: messageOf(thrown) },
      );
    }
  };
}
