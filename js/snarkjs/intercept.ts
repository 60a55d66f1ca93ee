// snarkjs reaches MSM through `multiExpAffine` on the G1 and G2 of an ffjavascript curve. It makes
// new curves after `terminate()`, for `{ singleThread: true }`, and when another copy of
// ffjavascript loads. So beside patching the groups that exist, we watch the two places that a new
// one passes: the assignment of that method, and the global in which all copies cache their curve.

import { BASE_FIELDS, type SnarkjsCurve } from "../files/moduli.ts";
import type { FfCurve, FfGroup, MultiExp } from "./ffjavascript.ts";

export type Server = (group: FfGroup, ...buffers: Parameters<MultiExp>) => Promise<Uint8Array>;

const CURVE_CACHES = ["curve_bn128", "curve_bls12381"];
const METHOD = "multiExpAffine";

/** Newest first, which is the one that serves. */
let servers: { curve: SnarkjsCurve; serve: Server }[] = [];
const stockMethods = new WeakMap<MultiExp, MultiExp>();
/** What ends the watch on each prototype, and on the globals. */
const watches = new Map<object, () => void>();

/**
 * Sends a curve's MSMs to `serve` until the returned function is called. `sample` is any curve
 * made by the caller's snarkjs.
 */
export function intercept(sample: FfCurve, curve: SnarkjsCurve, serve: Server): () => void {
  const server = { curve, serve };
  servers.unshift(server);
  watchNewGroups(sample.G1);
  if (!watches.has(globalThis)) {
    const stops = CURVE_CACHES.map(watchCache);
    watches.set(globalThis, () => {
      for (const stop of stops) stop();
    });
  }
  return () => {
    servers = servers.filter((other) => other !== server);
    if (servers.length > 0) return;
    for (const stop of watches.values()) stop();
    watches.clear();
  };
}

/** Once no server is left, the replacement passes calls on: nobody can list the groups that hold it. */
function replacement(group: FfGroup, stock: MultiExp): MultiExp {
  if (stockMethods.has(stock)) return stock;
  const modulus = group.F.p ?? group.F.F?.p;
  const method: MultiExp = (...call) => {
    const server = servers.find(({ curve }) => BASE_FIELDS[curve].value === modulus);
    return server ? server.serve(group, ...call) : stock.apply(group, call);
  };
  stockMethods.set(method, stock);
  return method;
}

function watchNewGroups(sample: FfGroup): void {
  const prototype = Object.getPrototypeOf(sample);
  if (prototype === Object.prototype || watches.has(prototype)) return;
  const stop = override(prototype, METHOD, {
    set(this: FfGroup, stock: MultiExp) {
      const value = replacement(this, stock);
      const attributes = { writable: true, enumerable: true, configurable: true };
      Object.defineProperty(this, METHOD, { value, ...attributes });
    },
  });
  watches.set(prototype, stop);
}

function watchCache(name: string): () => void {
  let cached: FfCurve | null | undefined;
  const groups = () => (cached ? [cached.G1, cached.G2] : []);
  const set = (curve: typeof cached) => {
    cached = curve;
    for (const group of groups()) {
      group[METHOD] = replacement(group, group[METHOD]);
      watchNewGroups(group);
    }
  };
  set(Reflect.get(globalThis, name));
  const stop = override(globalThis, name, { get: () => cached, set, enumerable: true });
  return () => {
    stop();
    for (const group of groups()) group[METHOD] = stockMethods.get(group[METHOD]) ?? group[METHOD];
    if (cached !== undefined) Reflect.set(globalThis, name, cached);
  };
}

/** Redefines a property until the returned function is called. A frozen target is left alone. */
function override(target: object, name: string, accessors: PropertyDescriptor): () => void {
  const before = Object.getOwnPropertyDescriptor(target, name);
  Reflect.defineProperty(target, name, { ...accessors, configurable: true });
  return () => {
    if (before) Reflect.defineProperty(target, name, before);
    else Reflect.deleteProperty(target, name);
  };
}
