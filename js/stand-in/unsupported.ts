import { MsmError } from "../errors.ts";

export type Refusal = (...args: unknown[]) => Promise<never>;

export function unsupported(what: string): MsmError {
  return new MsmError(
    "UNSUPPORTED",
    `msm-wasm stands in for snarkjs here, and lacks ${what}. ` +
      'Use snarkjs itself for that, and speed it up with accelerate from "msm-wasm/snarkjs".',
  );
}

/** One of snarkjs's namespaces: the functions that we have, and a refusal for each of the others. */
export function refusing<Name extends string, Present = object>(
  namespace: string,
  absent: Name[],
  present?: Present,
): Present & Record<Name, Refusal> {
  const refusals = absent.map((name) => [name, () => Promise.reject(unsupported(`${namespace}.${name}`))]);
  return { ...Object.fromEntries(refusals), ...present };
}
