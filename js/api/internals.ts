/** `msm-wasm/testing` is another bundle, so it reaches behind a handle through a registered symbol. */
const INTERNALS = Symbol.for("msm-wasm.internals");

export function expose<T extends object>(handle: T, internals: unknown): T {
  return Object.defineProperty(handle, INTERNALS, { value: internals });
}

export function internalsOf<T>(handle: unknown): T | undefined {
  return (handle as Record<symbol, T> | undefined)?.[INTERNALS];
}
