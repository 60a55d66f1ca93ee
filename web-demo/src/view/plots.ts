/** What the charts show, apart from how they are drawn. */

import { counted, figure, milliseconds, powerOfTwo } from "../format.ts";
import { scalingRows } from "../report/findings.ts";
import { hasWrongSum, type Report, type Row, type Timing, timed } from "../report/report.ts";
import { COLOURS } from "./dom.ts";

export interface Trace {
  label: string;
  /** A CSS variable. */
  colour: string;
  /** Marks a line of reference, not of measurements. */
  isGuide?: boolean;
  points: { x: number; y: number }[];
}

export interface Plot {
  title: string;
  caption: string;
  x: { title: string; ticks: number[]; format(x: number): string };
  y: { isLogarithmic?: boolean; unit: string; format(y: number): string };
  traces: Trace[];
}

const SPEED_UP = { unit: "×", format: (y: number) => `${figure(y)}×` };

function traceBySize(
  name: keyof typeof COLOURS,
  rows: Row<Timing>[],
  y: (row: Row<Timing>) => number,
): Trace {
  const points = rows
    .filter((row) => row.implementation === name)
    .map((row) => ({ x: Math.log2(row.n), y: y(row) }))
    .filter((point) => point.y > 0 && Number.isFinite(point.y));
  return { label: name, colour: COLOURS[name], points };
}

function scalingPlot(rows: Row<Timing>[]): Plot {
  const points = rows.map(({ threads = 1, ms }) => ({ x: threads, y: rows[0].ms / ms }));
  return {
    title: "Scaling with threads",
    caption: `Speed-up over one thread, at ${powerOfTwo(rows[0].n)} points.`,
    x: { title: "Threads", ticks: points.map(({ x }) => x), format: String },
    y: SPEED_UP,
    traces: [
      { label: "msm-wasm", colour: COLOURS["msm-wasm"], points },
      { label: "ideal", colour: "--outline", isGuide: true, points: points.map(({ x }) => ({ x, y: x })) },
    ],
  };
}

/** The charts that have enough points to be worth drawing. */
export function plotsOf(report: Report | undefined): Plot[] {
  if (report?.kind !== "quick" || hasWrongSum(report)) return [];
  const { peers, sizes } = report.settings;
  const [ours, theirs, scaling] = [timed(report, "results"), timed(report, "peers"), scalingRows(report)];
  const x = { title: "Points", ticks: sizes, format: (size: number) => powerOfTwo(2 ** size) };
  const speedUp = ({ n, ms }: Row<Timing>) => ms / (ours.find((row) => row.n === n)?.ms ?? Number.NaN);
  const plots: Plot[] = [
    {
      title: "Time against size",
      caption: "Lower is better. Both axes are logarithmic.",
      x,
      y: { isLogarithmic: true, unit: " ms", format: milliseconds },
      traces: (["msm-wasm", ...peers] as const).map((name) =>
        traceBySize(name, [...ours, ...theirs], (row) => row.ms),
      ),
    },
    ...(scaling[0]?.threads === 1 ? [scalingPlot(scaling)] : []),
    {
      title: "Speed-up over peers",
      caption: `msm-wasm on ${counted(ours[0]?.threads ?? 1, "thread")}, peers on one.`,
      x,
      y: SPEED_UP,
      traces: peers.map((name) => ({ ...traceBySize(name, theirs, speedUp), label: `over ${name}` })),
    },
  ];
  return plots
    .map((plot) => ({ ...plot, traces: plot.traces.filter(({ points }) => points.length > 0) }))
    .filter(({ traces }) => traces.some(({ points }) => points.length > 1));
}
