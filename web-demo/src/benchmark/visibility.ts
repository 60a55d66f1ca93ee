/** Keeps the screen on until `signal` aborts, and calls `onHidden` whenever the tab is out of sight. */
export function keepInSight(signal: AbortSignal, onHidden: () => void): void {
  async function onVisibilityChange(): Promise<void> {
    if (document.hidden) return onHidden();
    // Hiding a tab drops its lock. Low-power mode may refuse one, and the run is still worth having.
    const lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (signal.aborted) await lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  }
  document.addEventListener("visibilitychange", onVisibilityChange, { signal });
  onVisibilityChange();
}
