import { messageOf } from "../errors.ts";
import { KIB } from "../util/bytes.ts";
import { type Reservation, reserveMemory } from "./memory.ts";
import type { Description } from "./reports.ts";
import type { Hasher, Host, PoolBuilder, Refusal, Surface } from "./surface.ts";
import { widensVectorsSlowly } from "./widening.ts";

const HELPER_STACK_BYTES = 256 * KIB;

export const SELF_TEST_FAILED = "The backend's known-answer test failed on this device";

export type GlueFactory = (host: Host) => Surface;
export interface Glues {
  shared?: GlueFactory;
  unshared: GlueFactory;
}

export interface Setup {
  module: WebAssembly.Module;
  /** Left out, the instance makes an unshared memory of its own. */
  sharedMemory?: WebAssembly.Memory | undefined;
  limit: number;
  threads: number;
}

export interface Started {
  description: Description;
  limit: number;
}

export interface Digests {
  checksum: Uint8Array;
  sha256: Uint8Array | undefined;
}

/** One wasm instance, and what must be done beside it, on its own thread. */
export class Instance {
  wasm!: Surface;
  #glues: Glues;
  #memory: WebAssembly.Memory | undefined;
  #builder: PoolBuilder | undefined;
  #hashers = new Map<number, { hasher: Hasher; sha256: boolean }>();

  constructor(glues: Glues) {
    this.#glues = glues;
  }

  build(): string {
    return MSM_WASM_BUILD;
  }

  start({ module, sharedMemory, limit, threads }: Setup): Started {
    const reservation: Reservation = sharedMemory
      ? { memory: sharedMemory, limit }
      : reserveMemory(limit, "unshared");
    this.#instantiate(module, reservation.memory, sharedMemory ? "shared" : "unshared");
    this.wasm.configure(threads, reservation.limit, widensVectorsSlowly());
    this.#selfTest();
    return { description: JSON.parse(this.wasm.describe()), limit: reservation.limit };
  }

  /** On the coordinator: returns the address at which helpers wait for their rayon threads. */
  openPool(helpers: number): number {
    void this.wasm.initThreadPool(helpers);
    return (this.#builder as PoolBuilder).receiver();
  }

  /** On the coordinator, once every helper has attached. */
  buildPool(): void {
    this.#builder?.build();
  }

  /** On a helper: joins the coordinator's memory. */
  attach(module: WebAssembly.Module, memory: WebAssembly.Memory): void {
    this.#instantiate(module, memory, "shared", HELPER_STACK_BYTES);
    this.#selfTest();
  }

  /** On a helper: runs a rayon thread, until `closePool` throws it out. */
  help(receiver: number): void {
    this.wasm.runPoolThread(receiver);
  }

  memoryUsed(): number {
    return this.#memory?.buffer.byteLength ?? 0;
  }

  createHasher(id: number, sha256: boolean): void {
    this.#hashers.set(id, { hasher: new this.wasm.Hasher(sha256), sha256 });
  }

  /** Returns the digests of all bytes so far. */
  hash(id: number, bytes: Uint8Array): Digests {
    const { hasher, sha256 } = this.#hashers.get(id) as { hasher: Hasher; sha256: boolean };
    hasher.update(bytes);
    return { checksum: hasher.checksum(), sha256: sha256 ? hasher.sha256() : undefined };
  }

  freeHasher(id: number): void {
    this.#hashers.get(id)?.hasher.free();
    this.#hashers.delete(id);
  }

  #instantiate(
    module: WebAssembly.Module,
    memory: WebAssembly.Memory,
    sharing: keyof Glues,
    stackBytes?: number,
  ): void {
    try {
      this.wasm = (this.#glues[sharing] as GlueFactory)({
        startWorkers: async (_module, _memory, builder) => {
          this.#builder = builder;
        },
      });
      this.wasm.initSync({ module, memory, thread_stack_size: stackBytes });
      this.#memory = memory;
    } catch (error) {
      throw { code: "BAD_FILE", message: messageOf(error) } satisfies Refusal;
    }
  }

  #selfTest(): void {
    if (!this.wasm.selfTest()) throw { code: "UNSUPPORTED", message: SELF_TEST_FAILED } satisfies Refusal;
  }
}
