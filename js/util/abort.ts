const TICKS = 32;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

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

/** Runs `work` with a controller that aborts with any of `parents`. If one has already, it rejects at once. */
export async function withController<T>(
  parents: readonly (AbortSignal | undefined)[],
  work: (controller: AbortController) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const subscriptions = parents.map((parent) => onAbort(parent, () => controller.abort(parent?.reason)));
  try {
    controller.signal.throwIfAborted();
    return await work(controller);
  } finally {
    for (const unsubscribe of subscriptions) unsubscribe();
  }
}

/**
 * Runs `work` with a signal that aborts with `parent`, or with `timedOut()` after `milliseconds`. It counts
 * a timer's ticks and not the clock, so however long the caller is busy or the tab suspended costs one tick.
 */
export function withTimeout<T>(
  parent: AbortSignal | undefined,
  milliseconds: number,
  timedOut: () => unknown,
  work: (signal: AbortSignal) => Promise<T>,
  onTick: (milliseconds: number) => void = ignore,
): Promise<T> {
  return withController([parent], async (controller) => {
    const tickMs = Math.min(Math.ceil(milliseconds / TICKS), LONGEST_TIMER_MS);
    let spent = 0;
    const tick = (): void => {
      spent += tickMs;
      onTick(tickMs);
      if (spent < milliseconds) timer = setTimeout(tick, tickMs);
      else controller.abort(timedOut());
    };
    let timer = setTimeout(tick, tickMs);
    try {
      return await work(controller.signal);
    } finally {
      clearTimeout(timer);
    }
  });
}

/** Waits for clean-up, but not for ever, and whether or not it succeeds. */
export function waitAtMost(milliseconds: number, cleanUp: unknown): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    const end = (): void => resolve(clearTimeout(timer));
    Promise.resolve(cleanUp).then(end, end);
  });
}

/** `Promise.withResolvers`, which Node 20 and Safari 16 lack. */
export function deferred<T>(): { promise: Promise<T>; resolve(value: T | Promise<T>): void } {
  let resolve: (value: T | Promise<T>) => void = ignore;
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** For the outcome of clean-up, which must not hide the outcome of the call. */
export function ignore(): void {}
