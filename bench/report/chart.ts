import { isFigure } from "../scenario/results.ts";
import { amount } from "./markdown.ts";
import type { Report } from "./saved.ts";

const WIDTH = 760;
const MARGIN = 20;
const BARS = { left: 360, right: WIDTH - 64, top: 72, pitch: 28, height: 16 };

// The chart paints its own background, as a page's theme may differ from the one that the image is told.
const STYLE = `
  svg { font: 13px system-ui, sans-serif; --paper: #fff; --ink: #1f2328; --faint: #59636e; --wasm: #0969da; --native: #8c959f }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --wasm: #4493f8; --native: #656c76 }
  }
  text { fill: var(--ink) }
  line { stroke: var(--ink); stroke-dasharray: 3 3 }
  .paper { fill: var(--paper) }
  .faint { fill: var(--faint) }
  .wasm { fill: var(--wasm) }
  .native { fill: var(--native) }
  .strong { font-weight: 600 }
`;

function text(x: number, y: number, content: string, attributes = ""): string {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x.toFixed(0)}" y="${y}"${attributes && ` ${attributes}`}>${escaped}</text>`;
}

/** The speed-ups of a headline report as bars: over wasm peers first, then over native ones. */
export function headlineChart({ rows, runtime, hardware }: Report): string {
  const usualBackend = rows[0]?.cells.Backend;
  const bars = rows
    .flatMap(({ cells: { Group, Backend, Peer, "Speed-up": speedUp } }) => {
      if (!isFigure(speedUp)) return [];
      const group = Backend === usualBackend ? `${Group}` : `${Group}, ${Backend} backend`;
      return [{ group, peer: `${Peer}`, native: `${Peer}`.startsWith("native"), value: speedUp.value }];
    })
    .sort((a, b) => Number(a.native) - Number(b.native));

  const longest = Math.max(1, ...bars.map(({ value }) => value));
  const xOf = (value: number) => BARS.left + ((BARS.right - BARS.left) * value) / longest;
  const bottom = BARS.top + bars.length * BARS.pitch;
  const height = bottom + 2 * MARGIN;
  const title = "How many times as fast msm-wasm is as each peer";
  const setting = `${rows[0]?.cells.Points} points, one thread each, ${runtime.name} ${runtime.version}; ${hardware}`;
  const parity = xOf(1).toFixed(0);

  const shapes = bars.flatMap(({ group, peer, native, value }, i) => {
    const top = BARS.top + i * BARS.pitch;
    const baseline = top + BARS.height - 3;
    const size = `width="${(xOf(value) - BARS.left).toFixed(0)}" height="${BARS.height}"`;
    return [
      text(MARGIN, baseline, group),
      text(BARS.left - 12, baseline, peer, 'class="faint" text-anchor="end"'),
      `<rect class="${native ? "native" : "wasm"}" x="${BARS.left}" y="${top}" ${size} rx="2"/>`,
      text(xOf(Math.max(value, 1)) + 8, baseline, amount(value, "x"), 'class="strong"'),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}</style>`,
    `<rect class="paper" width="${WIDTH}" height="${height}" rx="8"/>`,
    text(MARGIN, 30, title, 'class="strong" font-size="16"'),
    text(MARGIN, 50, setting, 'class="faint"'),
    ...shapes,
    `<line x1="${parity}" x2="${parity}" y1="${BARS.top - 6}" y2="${bottom}"/>`,
    text(xOf(1), bottom + 16, "equal speed", 'class="faint" text-anchor="middle"'),
    "</svg>\n",
  ].join("\n");
}
