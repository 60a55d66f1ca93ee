/** Starting a prover. The circuit compiles, the engine starts, the key arrives and a first proof runs, all at once. */
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { hasCode, MsmError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import type { Runner } from "../jobs/runner.ts";
import { arrive } from "../keys/arriving.ts";
import type { KeyFile, KeyHeader } from "../keys/key-file.ts";
import { survey } from "../keys/stored.ts";
import type { Kept } from "../source/file.ts";
import { isRepeatable } from "../source/kinds.ts";
import { type OnArrival, together } from "../source/meter.ts";
import { readTrusted, readWhole, type TrustedFile, type TrustedOptions } from "../source/trusted.ts";
import { isModule } from "../start/assets.ts";
import { abortable, deferred, ignore, onAbort } from "../util/abort.ts";
import { type Circuit, openCircuit } from "../witness/circuit.ts";
import { checkRoomToStream, fits } from "./budget.ts";
import { Engines } from "./engines.ts";
import { engineOptionsIn, type ProverSettings } from "./options.ts";
import type { KeyAtHand } from "./prove.ts";
import { type Loading, leaveStored, loadResident, type ProvingKey } from "./proving-key.ts";
import { storeRoots, withStoredRoots } from "./roots.ts";
import type { ProofResult } from "./types.ts";
import { checkCircuit } from "./witness.ts";

export interface Parts {
  key: ProvingKey;
  circuit: Circuit | undefined;
  /** What `meanwhile` gave in the reading of the key that succeeded. */
  firstProof?: ProofResult | undefined;
  /** Whether its proofs read the caller's own source again. */
  readsSource?: boolean;
}

export interface Hooks {
  onArrival: OnArrival;
  /** Hears each answer of a server. */
  onResponse?: TrustedOptions["onResponse"];
  /** Works on a key that is still arriving, and may be called again if that starts anew. A stored key skips it. */
  meanwhile?(job: Job, key: KeyAtHand, circuit: Circuit | undefined): Promise<ProofResult>;
}

/** Owns what a prover is made of, from the moment that each part is asked for. */
export class Opening {
  /** The one that was given. It is ready long before the key, so a first witness need not wait for that. */
  readonly givenCircuit: Promise<Circuit> | undefined;
  /** If it rejects, everything has been disposed of. */
  readonly ready: Promise<Parts>;
  /** Resolves when the cache has all that it will get. */
  cached: Promise<void> = Promise.resolve();
  #settings: ProverSettings;
  #hooks: Hooks;
  #controller = new AbortController();
  #engines: Engines;
  /** The key's own, as of the last reading of it. */
  #packedCircuit: Promise<Circuit> | undefined;
  #stored: Kept | undefined;
  #loading: Promise<Parts>;
  #disposal: Promise<void> | undefined;
  /** What a first try has ruled out. */
  #avoids = { direct: false, storedRoots: false };
  #roots: "stored" | "computed" | undefined;

  constructor(source: unknown, settings: ProverSettings, hooks: Hooks) {
    const { signal } = this.#controller;
    const unsubscribe = onAbort(settings.signal, () => this.abort(settings.signal?.reason));
    this.#settings = settings;
    this.#hooks = hooks;
    this.#engines = new Engines({ ...engineOptionsIn(settings), signal });
    const hasFile = settings.circuit !== undefined && !isModule(settings.circuit);
    const [ofKey, ofCircuit] = together(hooks.onArrival, hasFile ? 2 : 1);
    this.givenCircuit =
      settings.circuit === undefined ? undefined : this.#openCircuit(settings.circuit, ofCircuit);
    this.givenCircuit?.catch((error) => this.abort(error));
    this.#loading = this.#load(source, ofKey);
    this.ready = this.#loading
      .catch(async (error) => {
        this.abort(error);
        await this.dispose();
        throw signal.reason;
      })
      .finally(unsubscribe);
  }

  /** Aborts when the opening has failed, or the prover is disposed of. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  abort(reason: unknown): void {
    this.#controller.abort(reason);
  }

  dispose(): Promise<void> {
    const reason = new MsmError("DISPOSED", "The prover has been disposed of. Create a new one.");
    const end = async (): Promise<void> => {
      await this.#loading.catch(ignore);
      const circuits = [this.givenCircuit, this.#packedCircuit].map(closeCircuit);
      await Promise.all([this.#engines.end(reason), this.#stored?.close(), ...circuits]);
    };
    this.abort(reason);
    this.#disposal ??= end();
    return this.#disposal;
  }

  #reading(name: string, onProgress: OnArrival): TrustedOptions {
    const { stallMs, retries } = this.#settings;
    const { signal } = this;
    return {
      name,
      stallMs,
      retries,
      signal,
      onProgress,
      newHash: this.#engines.newHash,
      onResponse: this.#hooks.onResponse,
    };
  }

  #openCircuit(source: unknown, onProgress?: OnArrival): Promise<Circuit> {
    const { circuitIntegrity: integrity, cache } = this.#settings;
    const options = onProgress && {
      ...this.#reading("The circuit", onProgress),
      integrity,
      cache: cache && Boolean(integrity),
    };
    const module = options ? whenRead(readWhole(source, options)) : source;
    // Every curve has the same worker.
    return openCircuit(module, SNARKJS_ASSETS.bn254, { ...this.#settings, signal: this.signal });
  }

  async #load(source: unknown, onProgress: OnArrival): Promise<Parts> {
    const { integrity, cache } = this.#settings;
    const options = { ...this.#reading("The key", onProgress), integrity, cache };
    const parts = await readTrusted(source, options, (file) => this.#read(file)).catch((error) => {
      const isDirect = !this.#avoids.direct && !this.#stored;
      if (
        this.#roots === "stored" &&
        hasCode(error, "BAD_FILE", "BAD_ENCODING", "NOT_ON_CURVE", "LOAD_FAILED")
      )
        this.#avoids.storedRoots = true;
      // The platform has refused memory that the limit allows.
      else if (hasCode(error, "OUT_OF_MEMORY") && isDirect && [source].flat().every(isRepeatable))
        this.#avoids.direct = true;
      else throw error;
      return this.#load(source, onProgress);
    });
    await this.#engines.end(new MsmError("DISPOSED", "The key has another engine."), parts.key.runner);
    if (parts.key.resident) await this.#stored?.close();
    if (this.#roots === "computed")
      this.cached = storeRoots(parts.key, [integrity].flat()[0] as string).catch(ignore);
    this.#roots = undefined;
    return parts;
  }

  /** One reading of the key. */
  async #read(source: TrustedFile): Promise<Parts> {
    await Promise.all([this.#stored?.close(), closeCircuit(this.#packedCircuit)]);
    [this.#stored, this.#packedCircuit, this.#roots] = [undefined, undefined, undefined];
    const { signal } = source;
    const { header, readOn, store } = await arrive(source);
    if (header && !this.#avoids.direct) {
      const runner = await this.#engines.forKey(header);
      if (await fits(runner, header, "surely")) return this.#loadResident(runner, readOn(), signal, true);
    }
    this.#stored = await store();
    const stored = await survey(this.#stored.content, signal);
    const runner = await this.#engines.forKey(stored.header);
    if (await fits(runner, stored.header, "probably")) {
      try {
        return await this.#loadResident(runner, await stored.read(signal), signal, false);
      } catch (error) {
        // The estimate has fallen short, and the job has freed what it had loaded.
        if (!hasCode(error, "OUT_OF_MEMORY")) throw error;
      }
    }
    const hasCircuit = stored.preamble.some(({ name }) => name === "circuit");
    const { loading, circuit } = this.#prepare(stored.header, hasCircuit, signal);
    const key = await leaveStored(runner, stored, loading, signal);
    await checkRoomToStream(runner, stored.header);
    return { key, circuit: await circuit, readsSource: source.inPlace !== undefined };
  }

  async #loadResident(
    runner: Runner,
    file: KeyFile,
    signal: AbortSignal,
    isArriving: boolean,
  ): Promise<Parts> {
    const { integrity, cache } = this.#settings;
    const { meanwhile } = this.#hooks;
    const { loading, circuit } = this.#prepare(file.header, file.hasCircuit, signal);
    const keepsRoots = cache && file.isCompressed;
    const mayRead = keepsRoots && !this.#avoids.storedRoots;
    const completed = mayRead
      ? await withStoredRoots(file, [integrity].flat()[0] as string, signal)
      : undefined;
    if (keepsRoots) this.#roots = completed ? "stored" : "computed";
    if (completed && loading.validate === "none") loading.validate = "curve";
    // On the caller's thread, nothing could end a false circuit that never does.
    const isUnvouched =
      integrity && file.hasCircuit && !this.givenCircuit && runner.pool.info.mode === "inline";
    let firstProof: ProofResult | undefined;
    loading.meanwhile = async (job, key) => {
      const checked = await circuit;
      if (isArriving && !isUnvouched) firstProof = await meanwhile?.(job, key, checked);
    };
    return {
      key: await loadResident(runner, completed ?? file, loading, signal),
      circuit: await circuit,
      firstProof,
    };
  }

  /** How to load the key, and the circuit that goes with it. */
  #prepare(
    header: KeyHeader,
    hasCircuit: boolean,
    signal: AbortSignal,
  ): { loading: Loading; circuit: Promise<Circuit | undefined> } {
    const { validate = "subgroup", expectedKey: expected } = this.#settings;
    const packed = deferred<Circuit>();
    const onCircuit = (module: Uint8Array): void => {
      if (this.givenCircuit) return;
      this.#packedCircuit ??= this.#openCircuit(module);
      packed.resolve(this.#packedCircuit);
    };
    const chosen = this.givenCircuit ?? (hasCircuit ? packed.promise : undefined);
    const circuit = abortable(chosen, signal).then((opened) => opened && checkCircuit(opened, header));
    circuit.catch(ignore);
    return { loading: { validate, expected, onCircuit }, circuit };
  }
}

/** Bytes that are on their way, as a source. */
function whenRead(bytes: Promise<Uint8Array>): AsyncIterable<Uint8Array> {
  bytes.catch(ignore);
  return (async function* () {
    yield await bytes;
  })();
}

async function closeCircuit(circuit: Promise<Circuit> | undefined): Promise<void> {
  await circuit?.then((opened) => opened.dispose(), ignore);
}
