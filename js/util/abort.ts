const listenersBySignal = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `listener` when `signal` aborts, or at once if it has, and returns what unsubscribes it.
 * All listeners share one event listener, because Node warns of a leak at the eleventh.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  if (!signal || signal.aborted) return ignore;
  const listeners = listenersBySignal.get(signal) ?? subscribe(signal);
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function subscribe(signal: AbortSignal): Set<() => void> {
  const listeners = new Set<() => void>();
  listenersBySignal.set(signal, listeners);
  signal.addEventListener("abort", () => {
    for (const listener of listeners) listener();
  });
  return listeners;
}

/** Settles as `promise` does, unless `signal` aborts first. */
export function abortable<T>(promise: T | PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const unsubscribe = onAbort(signal, () => reject(signal.reason));
    Promise.resolve(promise).then(resolve, reject).finally(unsubscribe);
  });
}

/** Runs `work` with a signal that aborts with `parent`, or with `timedOut()` after `milliseconds`. */
export async function withTimeout<T>(
  parent: AbortSignal | undefined,
  milliseconds: number,
  timedOut: () => unknown,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const unsubscribe = onAbort(parent, () => controller.abort(parent?.reason));
  const timer = setTimeout(() => controller.abort(timedOut()), milliseconds);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    unsubscribe();
  }
}

/** For the outcome of clean-up, which must not hide the outcome of the call. */
export function ignore(): void {}
