/** Starting a prover. The circuit compiles, the engine starts and the key arrives, all at once. */
import { startEngine } from "../api/engine.ts";
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { MsmError } from "../errors.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import type { PairingEngine } from "../types.ts";
import { ignore, onAbort } from "../util/abort.ts";
import { Progress, split } from "../util/progress.ts";
import { type Circuit, openCircuit } from "../witness/circuit.ts";
import { affordableShards } from "./budget.ts";
import { type Key, type KeyOptions, openKey } from "./key.ts";
import { engineOptionsIn } from "./options.ts";
import { loadProvingKey, type ProvingKey } from "./proving-key.ts";
import type { ProverOptions } from "./types.ts";
import { checkField, checkLength } from "./witness.ts";

export interface Parts {
  engine: PairingEngine;
  key: ProvingKey;
  circuit: Circuit | undefined;
}

/** Owns what a prover is made of, from the moment that each part is asked for. */
export class Opening {
  /** It is ready long before the key, so a first witness need not wait for that. */
  readonly circuit: Promise<Circuit | undefined>;
  /** If it rejects, everything has been disposed of. */
  readonly ready: Promise<Parts>;
  #options: ProverOptions;
  #controller = new AbortController();
  #progress: Progress;
  #engine: PairingEngine | undefined;
  #file: Key | undefined;
  #loading: Promise<unknown>;
  #disposal: Promise<void> | undefined;

  constructor(source: unknown, options: ProverOptions, isUsedOnce = false) {
    const { signal } = this.#controller;
    const unsubscribe = onAbort(options.signal, () => this.#controller.abort(options.signal?.reason));
    this.#options = { ...options, signal };
    this.#progress = new Progress(options.onProgress, this.#controller);
    // Every curve has the same worker.
    this.circuit = (async () =>
      options.circuit === undefined
        ? undefined
        : openCircuit(options.circuit, SNARKJS_ASSETS.bn254, { ...options, signal }))();
    const loading = this.#load(source, isUsedOnce);
    this.#loading = loading;
    this.ready = Promise.all([loading, this.circuit])
      .then(([{ engine, key }, circuit]) => {
        signal.throwIfAborted();
        this.#progress.finish();
        return { engine, key, circuit };
      })
      .catch(async (error) => {
        await this.dispose();
        throw error;
      })
      .finally(unsubscribe);
  }

  /** Aborts when the prover is disposed of. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  dispose(): Promise<void> {
    this.#controller.abort(new MsmError("DISPOSED", "The prover has been disposed of. Create a new one."));
    const endKey = async (): Promise<void> => {
      await this.#loading.catch(ignore);
      await this.#engine?.dispose();
      await this.#file?.close();
    };
    this.#disposal ??= Promise.all([
      endKey(),
      this.circuit.then((circuit) => circuit?.dispose(), ignore),
    ]).then(ignore);
    return this.#disposal;
  }

  async #load(source: unknown, isUsedOnce: boolean): Promise<Omit<Parts, "circuit">> {
    const { signal } = this;
    const { integrity, cache, stallMs, retries, threads, validate = "subgroup" } = this.#options;
    this.#progress.start();
    const [report, onProgress] = split(this.#progress.report, [1, 1]);
    const onArrival: KeyOptions["onProgress"] = (fraction, detail) => {
      this.#progress.describe(detail);
      report(fraction);
    };
    const start = (curve: SnarkjsCurve, chosen = threads): Promise<PairingEngine> =>
      startEngine(SNARKJS_ASSETS[curve], { ...engineOptionsIn(this.#options), threads: chosen });
    const { key: file, engine: first } = await openKey(
      source,
      { integrity, cache, stallMs, retries, signal, onProgress: onArrival },
      (curve) => start(curve),
    );
    [this.#file, this.#engine] = [file, first];

    const { info } = first;
    const affordable = affordableShards(file, info.maxMemory, info.threads);
    if (threads === undefined && info.mode === "sharded" && affordable < info.threads) {
      await first.dispose();
      this.#engine = await start(file.curve, affordable);
    }
    const matching = this.circuit.then((circuit) => {
      if (!circuit) return;
      checkField("The circuit", circuit.prime, file);
      checkLength("The circuit's witness has", circuit.witnessSize, file);
    });
    const engine = this.#engine;
    const [key] = await Promise.all([
      loadProvingKey(engine, file, { validate, isUsedOnce, signal, onProgress }),
      matching,
    ]);
    return { engine, key };
  }
}
