// snarkjs reaches its bulk arithmetic through methods on the G1, G2 and Fr of an ffjavascript curve. It makes
// new curves after `terminate()`, for `{ singleThread: true }`, and when another copy of
// ffjavascript loads. So beside patching the curves that exist, we watch the two places that a new
// one passes: the assignment of those methods, and the global in which all copies cache their curve.

import { BASE_MODULI, GROUP_ORDERS, SNARKJS_CURVES, SNARKJS_NAMES, type SnarkjsCurve } from "../manifest.ts";
import {
  type FfBuffer,
  type FfCurve,
  type FfField,
  type FfGroup,
  isGroup,
  type PointType,
} from "./ffjavascript.ts";
import type { ReadBases } from "./multiexp.ts";

/** Makes the same call on snarkjs's own code. */
export type Stock = () => Promise<Uint8Array>;

type Served<Owner, Args extends unknown[]> = (
  owner: Owner,
  stock: Stock,
  ...args: Args
) => Promise<Uint8Array>;

export type TransformArgs = [values: FfBuffer, inType?: PointType, outType?: PointType];

export interface Methods {
  multiExpAffine: Served<FfGroup, [bases: FfBuffer, scalars: FfBuffer, logger?: unknown, label?: string]>;
  multiExpAffineChunked: Served<FfGroup, [read: ReadBases, byteLength: number, scalars: FfBuffer]>;
  batchApplyKey: Served<
    FfGroup,
    [points: FfBuffer, first: unknown, ratio: unknown, inType?: PointType, outType?: PointType]
  >;
  fft: Served<Owner, TransformArgs>;
  ifft: Served<Owner, TransformArgs>;
}

export interface Server extends Methods {
  curve: SnarkjsCurve;
  /** Hears of each call on a curve that nobody serves. */
  passedBy(curve: SnarkjsCurve): void;
}

type Owner = FfGroup | FfField;
type Method = (...args: unknown[]) => Promise<Uint8Array>;

const FIELD_METHODS = ["fft", "ifft"] as const;
const GROUP_METHODS = ["multiExpAffine", "multiExpAffineChunked", "batchApplyKey", ...FIELD_METHODS] as const;

/** Newest first, which is the one that serves. */
let servers: Server[] = [];
const stockMethods = new WeakMap<Method, Method>();
/** A group has no link to its scalar field but the threads that they share. */
const scalarFields = new WeakMap<object, FfField>();
/** What ends the watches on each prototype, and on the globals. */
const watches = new Map<object, (() => void)[]>();

/**
 * Sends a curve's calls to `server` until the returned function is called. `sample` is any curve made by
 * the caller's snarkjs; without one, a copy of snarkjs is known from its first cached curve on.
 */
export function intercept(server: Server, sample: FfCurve | undefined): () => void {
  servers.unshift(server);
  if (sample) watchPrototypes(sample);
  if (!watches.has(globalThis)) watches.set(globalThis, SNARKJS_CURVES.map(watchCache));
  return () => {
    servers = servers.filter((other) => other !== server);
    if (servers.length > 0) return;
    for (const stop of [...watches.values()].flat()) stop();
    watches.clear();
  };
}

export function scalarFieldOf(group: FfGroup): FfField {
  return scalarFields.get(group.tm) as FfField;
}

function ownersOf({ G1, G2, Fr }: FfCurve): [Owner, readonly (keyof Methods)[]][] {
  return [
    [G1, GROUP_METHODS],
    [G2, GROUP_METHODS],
    [Fr, FIELD_METHODS],
  ];
}

function curveOf(owner: Owner): SnarkjsCurve | undefined {
  return SNARKJS_CURVES.find((curve) =>
    isGroup(owner) ? BASE_MODULI[curve] === (owner.F.p ?? owner.F.F?.p) : GROUP_ORDERS[curve] === owner.p,
  );
}

/** Once no server is left, the replacement passes calls on: nobody can list the curves that hold it. */
function replacement(owner: Owner, name: keyof Methods, stock: Method): Method {
  const curve = curveOf(owner);
  if (!curve || stockMethods.has(stock)) return stock;
  if (!isGroup(owner)) scalarFields.set(owner.tm, owner);
  const method: Method = (...args) => {
    const passOn = () => stock.apply(owner, args);
    const server = servers.find((each) => each.curve === curve);
    if (server) return Reflect.apply(server[name], server, [owner, passOn, ...args]);
    for (const each of servers) each.passedBy(curve);
    return passOn();
  };
  stockMethods.set(method, stock);
  return method;
}

function watchPrototypes(sample: FfCurve): void {
  for (const [owner, names] of ownersOf(sample)) {
    const prototype = Object.getPrototypeOf(owner);
    if (prototype === Object.prototype || watches.has(prototype)) continue;
    watches.set(
      prototype,
      names.map((name) => watchAssignment(prototype, name)),
    );
  }
}

function watchAssignment(prototype: object, name: keyof Methods): () => void {
  return override(prototype, name, {
    set(this: Owner, stock: Method) {
      const value = replacement(this, name, stock);
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

function watchCache(curve: SnarkjsCurve): () => void {
  const global = `curve_${SNARKJS_NAMES[curve]}`;
  let cached: FfCurve | null | undefined;
  const set = (made: typeof cached) => {
    cached = made;
    if (!cached) return;
    changeMethods(cached, replacement);
    watchPrototypes(cached);
  };
  set(Reflect.get(globalThis, global));
  const stop = override(globalThis, global, { get: () => cached, set, enumerable: true });
  return () => {
    stop();
    if (cached) changeMethods(cached, (_owner, _name, method) => stockMethods.get(method) ?? method);
    if (cached !== undefined) Reflect.set(globalThis, global, cached);
  };
}

/** Only the methods that this version of ffjavascript has. */
function changeMethods(curve: FfCurve, change: typeof replacement): void {
  for (const [owner, names] of ownersOf(curve)) {
    for (const name of names) {
      const method = Reflect.get(owner, name);
      if (method) Reflect.set(owner, name, change(owner, name, method));
    }
  }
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
