import { hasCode, messageOf } from "../errors.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import type { PairingEngine, Validation } from "../types.ts";
import type { FfBuffer, FfField, FfGroup } from "./ffjavascript.ts";
import { fft, rootFor } from "./fft.ts";
import type { Server, Stock } from "./intercept.ts";
import { type FfBases, heldBases, multiExp, type ReadBases, readBases } from "./multiexp.ts";
import type { RenewingEngine } from "./renewing.ts";

type Counter = keyof EngineServer["counts"];

/** Answers snarkjs's calls on one curve, and leaves to snarkjs those that the engine cannot take. */
export class EngineServer implements Server {
  readonly counts = { calls: 0, ffts: 0, bypassed: 0 };
  readonly curve: SnarkjsCurve;
  readonly #engine: RenewingEngine;
  readonly #validate: Validation | undefined;
  readonly #running = new Set<Promise<unknown>>();
  #hasWarned = false;

  constructor(curve: SnarkjsCurve, engine: RenewingEngine, validate: Validation | undefined) {
    this.curve = curve;
    this.#engine = engine;
    this.#validate = validate;
  }

  multiExpAffine(group: FfGroup, stock: Stock, bases: FfBuffer, scalars: FfBuffer): Promise<Uint8Array> {
    return this.#sum(group, stock, heldBases(bases), scalars);
  }

  multiExpAffineChunked(
    group: FfGroup,
    stock: Stock,
    read: ReadBases,
    byteLength: number,
    scalars: FfBuffer,
  ): Promise<Uint8Array> {
    return this.#sum(group, stock, readBases(read, byteLength), scalars);
  }

  fft(field: FfField, stock: Stock, values: FfBuffer): Promise<Uint8Array> {
    return this.#transform(field, stock, values, false);
  }

  ifft(field: FfField, stock: Stock, values: FfBuffer): Promise<Uint8Array> {
    return this.#transform(field, stock, values, true);
  }

  passedBy(curve: SnarkjsCurve): void {
    this.#bypass(`snarkjs works on ${curve}, and only ${this.curve} is served; pass { curve: "${curve}" }`);
  }

  /** Lets the calls that are under way end first. */
  async dispose(): Promise<void> {
    await Promise.allSettled(this.#running);
    await this.#engine.dispose();
  }

  #sum(group: FfGroup, stock: Stock, bases: FfBases, scalars: FfBuffer): Promise<Uint8Array> {
    const name = group.F.p ? "g1" : "g2";
    const sum = (engine: PairingEngine, validate: Validation): Promise<Uint8Array> =>
      multiExp(group, bases, scalars, (points, part) =>
        engine[name].msm(points, part, { format: "snarkjs", validate, reduce: true }),
      );
    return this.#serveOnPoints("calls", stock, sum);
  }

  #transform(field: FfField, stock: Stock, values: FfBuffer, inverse: boolean): Promise<Uint8Array> {
    const root = rootFor(field, values);
    if (root) return this.#serve("ffts", stock, (engine) => fft(engine, values, { root, inverse }));
    this.#bypass("an FFT is served only on bytes, of a power of two up to 2^25 elements");
    return stock();
  }

  /** Reduced and split scalars give another result than snarkjs's outside the subgroup, so it gets such points. */
  #serveOnPoints(
    counter: Counter,
    stock: Stock,
    work: (engine: PairingEngine, validate: Validation) => Promise<Uint8Array>,
  ): Promise<Uint8Array> {
    const asked = this.#validate;
    // snarkjs checks no points, so it cannot stand in where the caller asked for a check.
    const standIn = asked === undefined || asked === "none" ? stock : undefined;
    return this.#serve(counter, standIn, (engine) =>
      work(engine, asked === "none" ? "none" : "subgroup"),
    ).catch(async (error) => {
      if (asked === "subgroup" || !hasCode(error, "NOT_IN_SUBGROUP")) throw error;
      // A later point may be off the curve.
      await this.#engine.run((engine) => work(engine, "curve"));
      this.#bypass("a point is outside the prime-order subgroup");
      return stock();
    });
  }

  async #serve(
    counter: Counter,
    standIn: Stock | undefined,
    work: (engine: PairingEngine) => Promise<Uint8Array>,
  ): Promise<Uint8Array> {
    const running = this.#engine.run(work);
    this.#running.add(running);
    try {
      const result = await running;
      this.counts[counter]++;
      return result;
    } catch (error) {
      if (!standIn || !hasCode(error, "WORKER_FAILED", "OUT_OF_MEMORY")) throw error;
      this.#bypass(messageOf(error));
      return standIn();
    } finally {
      this.#running.delete(running);
    }
  }

  #bypass(reason: string): void {
    this.counts.bypassed++;
    if (!this.#hasWarned) console.warn(`msm-wasm: snarkjs is computing on its own, slower code: ${reason}.`);
    this.#hasWarned = true;
  }
}
