const BAR_WIDTH = 30;
const CLEAR_LINE = "\r\x1b[K";

let shown = "";

/** An `onProgress` that draws a bar on standard error, if that is a terminal. */
export function progressBar(label: string): ((fraction: number) => void) | undefined {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return undefined;
  return (fraction) => {
    const bar = "#".repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
    const line = `${label} [${bar}] ${Math.floor(fraction * 100)}%`;
    // A line that wraps could not be redrawn.
    if (line !== shown) process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    shown = line;
  };
}

export function clearProgress(): void {
  if (shown) process.stderr.write(CLEAR_LINE);
  shown = "";
}
