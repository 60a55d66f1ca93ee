/// <reference lib="esnext.disposable" preserve="true" />

/** The scalar field, and vectors of its elements. */
import type { CallOptions, ScalarFormat, ScalarOptions } from "./calls.ts";

/** 32 bytes each, or one `bigint` each. */
export type Scalars = Uint8Array | readonly bigint[];

export interface NttOptions extends CallOptions {
  /** Undoes the call with the same options, the division by the length included. */
  inverse?: boolean | undefined;
  /** From 1 to r - 1. Default: 1. */
  shift?: bigint | undefined;
  /** A root of unity whose order is the length. Default: `fr.root(length)`. */
  root?: bigint | undefined;
  /** Of values given as bytes, and of their result. Default: `"le"`. */
  scalarFormat?: ScalarFormat | undefined;
  /** Takes any 256-bit value modulo r, instead of refusing one that is r or more. */
  reduce?: boolean | undefined;
}

export interface VectorOptions extends CallOptions, ScalarOptions {}

/** Secret scalars in the engine's memory. A vector never changes: each operation makes a new one. */
export interface Vector extends AsyncDisposable {
  readonly [Symbol.toStringTag]: "Vector";
  readonly length: number;
  /** Its bytes in `scalarFormat`, by default `"le"`, or with `output: "bigint"` its values. */
  read<O extends "bigint" | undefined = undefined>(
    options?: VectorOptions & { output?: O },
  ): Promise<O extends "bigint" ? bigint[] : Uint8Array<ArrayBuffer>>;
  add(other: Vector | bigint, options?: VectorOptions): Promise<Vector>;
  sub(other: Vector | bigint, options?: VectorOptions): Promise<Vector>;
  mul(other: Vector | bigint, options?: VectorOptions): Promise<Vector>;
  /** Zero stays zero. */
  invert(options?: CallOptions): Promise<Vector>;
  /** Element i is the product of those before it. */
  runningProduct(options?: CallOptions): Promise<Vector>;
  slice(start?: number, end?: number, options?: CallOptions): Promise<Vector>;
  /** Cut, or padded with zeros. */
  resize(length: number, options?: CallOptions): Promise<Vector>;
  ntt(options?: NttOptions): Promise<Vector>;
  dot(other: Vector, options?: CallOptions): Promise<bigint>;
  /** The polynomial with these coefficients, lowest first, at `z`. */
  evaluate(z: bigint, options?: VectorOptions): Promise<bigint>;
  /** That polynomial's quotient by x - z, which is one shorter. */
  divideAt(z: bigint, options?: VectorOptions): Promise<Vector>;
  /** Wipes and frees it, once the calls already made on it have ended. */
  dispose(): Promise<void>;
}

/** A transform's result is of the same kind as its values. */
export type Transformed<V extends Scalars | Vector> = V extends Uint8Array
  ? Uint8Array<ArrayBuffer>
  : V extends Vector
    ? Vector
    : bigint[];

/** The integers modulo r, the order of the groups. */
export interface ScalarField {
  readonly order: bigint;
  /** The primitive root of unity of this order that arkworks uses. */
  root(length: number): bigint;
  /** Output i is the polynomial with these coefficients at `shift * root^i`. The length is a power of two. */
  ntt<V extends Scalars | Vector>(values: V, options?: NttOptions): Promise<Transformed<V>>;
  /** The same for many lists of values, which share the threads. */
  nttAll<const Vectors extends readonly Scalars[]>(
    vectors: Vectors,
    options?: NttOptions,
  ): Promise<{ -readonly [K in keyof Vectors]: Transformed<Vectors[K]> }>;
  vector(values: Scalars, options?: VectorOptions): Promise<Vector>;
  /** 1, base, base^2 and so on. */
  powers(base: bigint, length: number, options?: VectorOptions): Promise<Vector>;
}
