/** How long the caller's thread works before it lets other tasks in. */
export const CALLER_SLICE_MS = 10;

const { setImmediate } = globalThis as { setImmediate?: (callback: () => void) => unknown };
let resumedAt = 0;

/** Resolves in a later task. Timers are the last resort: browsers delay them, by 1 s in a hidden tab. */
function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    if (setImmediate) {
      setImmediate(() => resolve(undefined));
    } else if (typeof MessageChannel === "function") {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(undefined);
    } else {
      setTimeout(resolve);
    }
  });
}

/** Lets the event loop run, if a slice has passed since this last did so. */
export async function breathe(): Promise<void> {
  if (performance.now() - resumedAt < CALLER_SLICE_MS) return;
  await nextTask();
  resumedAt = performance.now();
}

/** Calls `work` on [0, count) in ranges of `size`, and keeps the event loop alive between them. */
export async function inPieces(
  count: number,
  size: number,
  work: (start: number, end: number) => unknown,
  signal?: AbortSignal,
): Promise<void> {
  for (let start = 0; start < count; start += size) {
    if (start > 0) await breathe();
    signal?.throwIfAborted();
    await work(start, Math.min(start + size, count));
  }
}
