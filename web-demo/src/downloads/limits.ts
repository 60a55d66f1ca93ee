/** After this long without a byte, the page says that it is waiting. */
export const STALL_MS = 2500;

/** A download fails after this long without a byte. A slow one may take any time. */
export const SILENCE_LIMIT_MS = 10_000;
