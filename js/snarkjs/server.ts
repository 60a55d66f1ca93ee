import { hasCode, messageOf } from "../errors.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import type { GroupName, PairingEngine, Validation } from "../types.ts";
import { asAffine, type Batch, countOf, progression, scale } from "./batches.ts";
import { CheckedPoints } from "./checked.ts";
import { type FfBuffer, type FfField, type FfGroup, isGroup, type PointType } from "./ffjavascript.ts";
import { fft, rootFor } from "./fft.ts";
import { type Server, type Stock, scalarFieldOf, type TransformArgs } from "./intercept.ts";
import {
  checksCeremony,
  type FfBases,
  heldBases,
  multiExp,
  type ReadBases,
  readBases,
  withoutOverrun,
} from "./multiexp.ts";
import type { RenewingEngine } from "./renewing.ts";

type Counter = keyof EngineServer["counts"];

/** One call on points. */
interface PointCall {
  counter: Counter;
  stock: Stock;
  /** What becomes of a damaged ceremony is for snarkjs to say. A proof from a damaged key is of no use. */
  isOfCeremony: boolean;
  work(engine: PairingEngine, validate: Validation): Promise<Uint8Array>;
}

const nameOf = (group: FfGroup): GroupName => (group.F.p ? "g1" : "g2");

/** Answers snarkjs's calls on one curve, and leaves to snarkjs those that the engine cannot take. */
export class EngineServer implements Server {
  readonly counts = { calls: 0, ffts: 0, batches: 0, bypassed: 0 };
  readonly curve: SnarkjsCurve;
  readonly #engine: RenewingEngine;
  readonly #validate: Validation | undefined;
  readonly #checked = new CheckedPoints();
  readonly #running = new Set<Promise<unknown>>();
  #hasWarned = false;

  constructor(curve: SnarkjsCurve, engine: RenewingEngine, validate: Validation | undefined) {
    this.curve = curve;
    this.#engine = engine;
    this.#validate = validate;
  }

  multiExpAffine(
    group: FfGroup,
    stock: Stock,
    bases: FfBuffer,
    scalars: FfBuffer,
    _logger?: unknown,
    label?: string,
  ): Promise<Uint8Array> {
    if (!checksCeremony(group, bases, scalars, label))
      return this.#sum(group, stock, heldBases(bases), scalars);
    const [points, weights] = withoutOverrun(group, bases, scalars);
    return this.#sum(group, stock, heldBases(points), weights, true);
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

  fft(owner: FfField | FfGroup, stock: Stock, ...args: TransformArgs): Promise<Uint8Array> {
    return this.#transform(owner, stock, false, ...args);
  }

  /** `lagrangeEvaluations` comes here too. */
  ifft(owner: FfField | FfGroup, stock: Stock, ...args: TransformArgs): Promise<Uint8Array> {
    return this.#transform(owner, stock, true, ...args);
  }

  batchApplyKey(
    group: FfGroup,
    stock: Stock,
    points: FfBuffer,
    first: unknown,
    ratio: unknown,
    inType?: PointType,
    outType?: PointType,
  ): Promise<Uint8Array> {
    const batch = { group, points, inType, outType };
    const count = countOf(batch);
    if (count === 0) return stock();
    if (count === undefined)
      return this.#handBack(stock, "a key is applied only to whole points, up to 1 GiB");
    const field = scalarFieldOf(group);
    return this.#serveBatch(batch, stock, async (engine, affine, validate) => {
      const factors = await progression(engine.fr, field.e(first), field.e(ratio), count);
      return scale(engine[nameOf(group)], affine, factors, validate).finally(factors.dispose);
    });
  }

  passedBy(curve: SnarkjsCurve): void {
    this.#bypass(`snarkjs works on ${curve}, and only ${this.curve} is served; pass { curve: "${curve}" }`);
  }

  /** Lets the calls that are under way end first. */
  async dispose(): Promise<void> {
    await Promise.allSettled(this.#running);
    await this.#engine.dispose();
  }

  #sum(
    group: FfGroup,
    stock: Stock,
    bases: FfBases,
    scalars: FfBuffer,
    isOfCeremony = false,
  ): Promise<Uint8Array> {
    const name = nameOf(group);
    const hasCofactor = name === "g2" || this.curve !== "bn254";
    const work: PointCall["work"] = (engine, needed) =>
      multiExp(group, bases, scalars, (points, part) => {
        const sum = (validate: Validation): Promise<Uint8Array> =>
          engine[name].msm(points, part, { format: "snarkjs", validate, reduce: true });
        return needed === "subgroup" && hasCofactor ? this.#checked.run(name, points, sum) : sum(needed);
      });
    return this.#serveOnPoints({ counter: "calls", stock, isOfCeremony, work });
  }

  #transform(
    owner: FfField | FfGroup,
    stock: Stock,
    inverse: boolean,
    ...[values, inType, outType]: TransformArgs
  ): Promise<Uint8Array> {
    if (isGroup(owner)) {
      const batch = { group: owner, points: values, inType, outType };
      const root = rootFor(scalarFieldOf(owner), values, countOf(batch));
      if (root) {
        return this.#serveBatch(batch, stock, (engine, affine, validate) =>
          engine[nameOf(owner)].ntt(affine, { format: "snarkjs", validate, root, inverse }),
        );
      }
    } else {
      const root = rootFor(owner, values, values.byteLength / SCALAR_BYTES);
      if (root) return this.#serve("ffts", stock, (engine) => fft(engine, values, { root, inverse }));
    }
    return this.#handBack(
      stock,
      "an FFT is served only on bytes, of a power of two of elements, up to 1 GiB",
    );
  }

  #serveBatch(
    batch: Batch,
    stock: Stock,
    map: (engine: PairingEngine, affine: Uint8Array, validate: Validation) => Promise<Uint8Array>,
  ): Promise<Uint8Array> {
    const work: PointCall["work"] = (engine, validate) =>
      asAffine(batch, (affine) => map(engine, affine, validate));
    return this.#serveOnPoints({ counter: "batches", stock, isOfCeremony: true, work });
  }

  /** Reduced and split scalars give another result than snarkjs's outside the subgroup, so it gets such points. */
  async #serveOnPoints({ counter, stock, isOfCeremony, work }: PointCall): Promise<Uint8Array> {
    const asked = this.#validate;
    // snarkjs checks no points, so it cannot stand in where the caller asked for a check.
    const standIn = asked === undefined || asked === "none" ? stock : undefined;
    const takesAnyPoint = standIn && isOfCeremony;
    const isStray = (error: unknown): boolean => asked !== "subgroup" && hasCode(error, "NOT_IN_SUBGROUP");
    const checkedWork = (engine: PairingEngine): Promise<Uint8Array> =>
      work(engine, asked === "none" ? "none" : "subgroup").catch(async (error) => {
        // A later point may be off the curve.
        if (!takesAnyPoint && isStray(error)) await work(engine, "curve");
        throw error;
      });
    try {
      return await this.#serve(counter, standIn, checkedWork);
    } catch (error) {
      if (isStray(error)) return this.#handBack(stock, "a point is outside the prime-order subgroup");
      if (!takesAnyPoint || !hasCode(error, "NOT_ON_CURVE", "BAD_ENCODING")) throw error;
      return this.#handBack(stock, "a point is not on the curve");
    }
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
      return this.#handBack(standIn, messageOf(error));
    } finally {
      this.#running.delete(running);
    }
  }

  #handBack(stock: Stock, reason: string): Promise<Uint8Array> {
    this.#bypass(reason);
    return stock();
  }

  #bypass(reason: string): void {
    this.counts.bypassed++;
    if (!this.#hasWarned) console.warn(`msm-wasm: snarkjs is computing on its own, slower code: ${reason}.`);
    this.#hasWarned = true;
  }
}
