/** The options of a transform, whether of scalars or of points. */
import type { Domain } from "../algebra/transforms.ts";
import { MsmError } from "../errors.ts";
import { encodeIntegers } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Pool } from "../pool/pool.ts";
import type { NttOptions } from "../types.ts";
import { type AnyOptions, checkOptions, ofType, type Rule, type Usage } from "./options.ts";

export function rootOfUnity({ description: { roots } }: Pool, length: number): bigint {
  const bits = Math.round(Math.log2(length));
  if (2 ** bits === length && bits >= 0 && bits < roots.length) return BigInt(roots[roots.length - 1 - bits]);
  const problem = `The length must be a power of two, at most ${2 ** (roots.length - 1)} (2^${roots.length - 1})`;
  throw new MsmError("BAD_LENGTH", `${problem}, not ${String(length)}.`);
}

/** The engine checks the order of a root that is given. */
export function checkTransform(
  pool: Pool,
  given: unknown,
  usage: Usage,
): { options: AnyOptions; domainOf(length: number): Domain } {
  const nonzero: Rule = {
    wanted: "a bigint from 1 to r - 1",
    accepts: (value) => typeof value === "bigint" && value > 0n && value < pool.order,
  };
  const rules = { inverse: ofType("boolean"), shift: nonzero, root: nonzero };
  const {
    inverse = false,
    shift = 1n,
    root,
    ...options
  } = checkOptions<AnyOptions & NttOptions>(given, "ntt", { ...usage, rules });
  const domainOf = (length: number): Domain => {
    const usual = rootOfUnity(pool, length);
    return { coset: encodeIntegers([root ?? usual, shift], SCALAR_BYTES), inverse };
  };
  return { options, domainOf };
}
