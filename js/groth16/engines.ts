/** The engines that opening a key starts. Only the key's first bytes tell which curve it needs. */
import { Digest } from "../api/digest.ts";
import { startRunner } from "../api/engine.ts";
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { badFile } from "../errors.ts";
import type { Runner } from "../jobs/runner.ts";
import type { KeyHeader } from "../keys/key-file.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import type { EngineOptions } from "../types.ts";
import { abortable, deferred, ignore, waitAtMost } from "../util/abort.ts";
import { affordableShards } from "./budget.ts";

/** A file that has named no curve by then is hashed on any. */
const WAIT_FOR_CURVE_MS = 100;

export class Engines {
  #options: EngineOptions & { signal: AbortSignal };
  #started = new Map<string, Promise<Runner>>();
  #first = deferred<void>();

  constructor(options: EngineOptions & { signal: AbortSignal }) {
    this.#options = options;
  }

  /** Without shared memory, it has no more workers than leave each room for the quotient. */
  async forKey(header: KeyHeader): Promise<Runner> {
    const usual = await this.#start(header.curve);
    const { pool } = usual;
    if (2 * header.domainSize > 2 ** (pool.description.roots.length - 1)) {
      throw badFile(`The key's domain of ${header.domainSize} is too large for its curve`);
    }
    const affordable = affordableShards(pool, header);
    const mayBeFewer = this.#options.threads === undefined && affordable < pool.shards.length;
    return mayBeFewer ? this.#start(header.curve, affordable) : usual;
  }

  readonly newHash = async (): Promise<Digest> => {
    await waitAtMost(WAIT_FOR_CURVE_MS, this.#first.promise);
    const [runner = this.#start("bn254")] = this.#started.values();
    return new Digest((await runner).pool, true, this.#options.signal);
  };

  async end(reason: unknown, spared?: Runner): Promise<void> {
    const end = (runner: Runner): unknown => runner === spared || runner.pool.crew.end(reason);
    await Promise.all(Array.from(this.#started.values(), (started) => started.then(end, ignore)));
  }

  #start(curve: SnarkjsCurve, threads = this.#options.threads): Promise<Runner> {
    const name = `${curve} ${threads}`;
    const runner =
      this.#started.get(name) ?? startRunner(SNARKJS_ASSETS[curve], { ...this.#options, threads });
    this.#started.set(name, runner);
    this.#first.resolve();
    return abortable(runner, this.#options.signal);
  }
}
