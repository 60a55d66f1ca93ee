import {
  Chart,
  type ChartOptions,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
  type Scale,
  Tooltip,
} from "chart.js";
import { grouped } from "../format.ts";
import { byId, element, hint, nextPaint } from "./dom.ts";
import type { Plot, Trace } from "./plots.ts";

Chart.register(LineController, LineElement, PointElement, LinearScale, LogarithmicScale, Legend, Tooltip);
Chart.defaults.font.family = getComputedStyle(document.documentElement).fontFamily;

/** Lines differ in shape too, for those who cannot tell their colours apart. */
const POINT_STYLES: Record<string, string> = { "--peer-1": "rect", "--peer-2": "triangle" };

interface DrawnChart {
  card: HTMLElement;
  chart: Chart<"line">;
  /** Changes whenever the chart would look different. */
  fingerprint?: string;
}

const drawn = new Map<string, DrawnChart>();

const themed = (variable: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(variable);

const useTicks = (values: number[]) => (scale: Scale) => {
  scale.ticks = values.map((value) => ({ value }));
};

/** The powers of ten that enclose every point. */
function decadesAround(traces: Trace[]): number[] {
  const logs = traces.flatMap(({ points }) => points.map(({ y }) => Math.log10(y)));
  const [low, high] = [Math.floor(Math.min(...logs)), Math.ceil(Math.max(...logs))];
  return Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i));
}

function optionsOf({ x, y, traces }: Plot): ChartOptions<"line"> {
  const color = themed("--muted");
  const decades = decadesAround(traces);
  const yAxis = {
    border: { display: false },
    grid: { color: themed("--line"), drawTicks: false },
    ticks: {
      color,
      padding: 8,
      maxTicksLimit: 7,
      callback: (value: number | string) => grouped(Number(Number(value).toPrecision(12))) + y.unit,
    },
  };
  return {
    // Animation would compete with the measurements that follow.
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "nearest", intersect: false },
    layout: { padding: { right: 6 } },
    scales: {
      x: {
        type: "linear",
        min: x.ticks[0],
        max: x.ticks.at(-1),
        afterBuildTicks: useTicks(x.ticks),
        border: { display: false },
        grid: { display: false },
        title: { display: true, text: x.title, color, padding: 0 },
        ticks: { color, maxRotation: 0, font: { size: 13 }, callback: (value) => x.format(Number(value)) },
      },
      y: y.isLogarithmic
        ? {
            ...yAxis,
            type: "logarithmic",
            min: decades[0],
            max: decades.at(-1),
            afterBuildTicks: useTicks(decades),
          }
        : { ...yAxis, type: "linear", beginAtZero: true },
    },
    plugins: {
      legend: {
        align: "end",
        onClick: () => {},
        labels: { color, usePointStyle: true, boxWidth: 7, boxHeight: 7 },
      },
      tooltip: {
        displayColors: false,
        callbacks: {
          title: ([{ parsed }]) => `${x.title}: ${x.format(parsed.x ?? 0)}`,
          label: ({ dataset, parsed }) => `${dataset.label}: ${y.format(parsed.y ?? 0)}`,
        },
      },
    },
  };
}

function datasetOf({ label, colour, isGuide, points }: Trace) {
  const look = isGuide
    ? { borderDash: [4, 4], borderWidth: 1.5, pointRadius: 0, pointStyle: "line" }
    : { borderWidth: 2, pointRadius: 3.5, pointStyle: POINT_STYLES[colour] ?? "circle" };
  return {
    label,
    data: points,
    borderColor: themed(colour),
    backgroundColor: themed(colour),
    clip: 8,
    ...look,
  };
}

/** The chart in words, for screen readers. */
function describe({ title, x, y, traces }: Plot): string {
  const lines = traces
    .filter(({ isGuide }) => !isGuide)
    .map(
      ({ label, points }) =>
        `${label}: ${points.map((at) => `${y.format(at.y)} at ${x.format(at.x)}`).join(", ")}`,
    );
  return [title, ...lines].join(". ");
}

/** The library's first calls are its slowest, so the canvas, the axes and the lines each get a task. */
async function addChart(plot: Plot): Promise<DrawnChart> {
  await nextPaint();
  const canvas = element("canvas", { role: "img" });
  const card = element(
    "section",
    { class: "card" },
    element("h2", {}, plot.title),
    hint(plot.caption),
    element("div", { class: "plot" }, canvas),
  );
  byId("charts").append(card);
  const options = { ...optionsOf(plot), scales: {} };
  const chart = new Chart<"line">(canvas, { type: "line", data: { datasets: [] }, options });
  await nextPaint();
  chart.options = optionsOf(plot);
  chart.update();
  return { card, chart };
}

export async function showCharts(plots: Plot[]): Promise<void> {
  for (const [title, { card, chart }] of drawn) {
    if (plots.some((plot) => plot.title === title)) continue;
    chart.destroy();
    card.remove();
    drawn.delete(title);
  }
  for (const plot of plots) {
    const entry = drawn.get(plot.title) ?? (await addChart(plot));
    drawn.set(plot.title, entry);
    const fingerprint = JSON.stringify(plot) + themed("--ink");
    if (entry.fingerprint === fingerprint) continue;
    entry.fingerprint = fingerprint;
    await nextPaint();
    entry.chart.canvas.setAttribute("aria-label", describe(plot));
    entry.chart.options = optionsOf(plot);
    entry.chart.data.datasets = plot.traces.map(datasetOf);
    entry.chart.update();
  }
}
