/** Never bundled. It fails to compile if `surface.ts` disagrees with wasm-bindgen's declarations of the Rust. */
import type * as Declared from "../../build/glue/shared/msm_wasm.js";
import type { Surface } from "./surface.ts";

type Exports = Omit<typeof Declared, "default" | "initSync" | `wbg_${string}`>;
type Ours = Omit<Surface, "initSync">;

/** Ours may be narrower, since Rust knows a format or a method only as a string. */
type Agrees<Ours, Theirs> = [Ours, Theirs] extends [
  (...args: infer A) => infer R,
  (...args: infer B) => infer S,
]
  ? [A, Required<A>["length"], R] extends [B, Required<B>["length"], S]
    ? true
    : false
  : Ours extends new (
        ...args: infer A
      ) => infer R
    ? Theirs extends new (
        ...args: A
      ) => R
      ? true
      : false
    : false;

type Disagreeing = {
  [Name in keyof Ours & keyof Exports]: Agrees<Ours[Name], Exports[Name]> extends true ? never : Name;
}[keyof Ours & keyof Exports];

type None<Names extends never> = Names;

export type NotExported = None<Exclude<keyof Ours, keyof Exports>>;
export type NotDeclared = None<Exclude<keyof Exports, keyof Ours>>;
export type Mistyped = None<Disagreeing>;
