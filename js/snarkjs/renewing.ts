import { hasCode, MsmError, messageOf } from "../errors.ts";
import type { EngineInfo, PairingEngine } from "../types.ts";
import { ignore } from "../util/abort.ts";

/** After a start that failed, none is tried for this many times as long as it took. */
const REST_FACTOR = 10;

/** An engine that is replaced when a worker fails, since snarkjs's caller cannot do that in mid-proof. */
export class RenewingEngine {
  info: EngineInfo;
  readonly #start: () => Promise<PairingEngine>;
  #current: Promise<PairingEngine>;
  #restsUntil = 0;

  constructor(first: PairingEngine, start: () => Promise<PairingEngine>) {
    this.info = first.info;
    this.#current = Promise.resolve(first);
    this.#start = start;
  }

  /** Rejects with `WORKER_FAILED` only if a second engine fails too, or does not start. */
  async run<T>(work: (engine: PairingEngine) => Promise<T>): Promise<T> {
    const used = this.#current;
    try {
      return await work(await used);
    } catch (error) {
      if (!hasCode(error, "WORKER_FAILED")) throw error;
      // Calls that failed together share one replacement.
      if (this.#current === used && performance.now() >= this.#restsUntil) this.#current = this.#replace();
      return work(await this.#current);
    }
  }

  dispose(): Promise<void> {
    return this.#current.then((engine) => engine.dispose(), ignore);
  }

  async #replace(): Promise<PairingEngine> {
    await this.dispose();
    const began = performance.now();
    try {
      const engine = await this.#start();
      this.info = engine.info;
      return engine;
    } catch (cause) {
      this.#restsUntil = performance.now() + REST_FACTOR * (performance.now() - began);
      throw new MsmError("WORKER_FAILED", `A worker failed, and no new engine starts: ${messageOf(cause)}.`, {
        cause,
      });
    }
  }
}
