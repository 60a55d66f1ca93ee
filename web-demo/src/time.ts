/** A call's result and how long it took. */
export interface Timed<T> {
  value: T;
  ms: number;
}

export async function time<T>(call: () => T | Promise<T>): Promise<Timed<T>> {
  const start = performance.now();
  const value = await call();
  return { value, ms: performance.now() - start };
}
