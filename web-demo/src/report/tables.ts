/** A report's rows as tables of text, for the page and for Markdown alike. */

import { ACCUMULATORS, BACKENDS } from "../catalog.ts";
import { byteSize, counted, figure, MIB, percent, powerOfTwo } from "../format.ts";
import { isTimed, isWrong, type Report, type Row, type Timing } from "./report.ts";

export interface Column {
  name: string;
  unit?: string;
  value(timing: Timing): string | undefined;
}

export interface Line {
  label: string;
  /** A figure for each column, or why there are none. */
  cells: string[] | { problem: string; isWrong: boolean };
}

export interface Table {
  title: string;
  /** What the lines' labels are. */
  heading: string;
  columns: Column[];
  lines: Line[];
}

const optional = (value: number | undefined, format: (value: number) => string) =>
  value === undefined ? undefined : format(value);

const COLUMNS: Column[] = [
  { name: "Warm", unit: "ms", value: ({ ms, warmMs }) => (warmMs.length > 0 ? figure(ms) : undefined) },
  { name: "Spread", value: ({ spread }) => optional(spread, (share) => `±${percent(share)}`) },
  { name: "Cold", unit: "ms", value: ({ coldMs }) => figure(coldMs) },
  { name: "Load", unit: "ms", value: ({ loadMs }) => figure(loadMs) },
  { name: "Table", unit: "ms", value: ({ tableMs }) => optional(tableMs, figure) },
  {
    name: "Memory",
    unit: "MiB",
    value: ({ memoryBytes }) => optional(memoryBytes, (bytes) => figure(bytes / MIB)),
  },
];

function setupName({ implementation, backend, mode, threads }: Row): string {
  const parts = [implementation, backend && BACKENDS[backend], mode, threads && counted(threads, "thread")];
  return parts.filter(Boolean).join(" · ");
}

/** Where a row goes: its table's title and heading, and its own label. */
function place(row: Row, { kind }: Report): [title: string, heading: string, label: string] {
  const size = powerOfTwo(row.n);
  if (row.list === "scaling") return [`Fewer threads, ${size} points`, "Threads", String(row.threads)];
  if (row.list === "recheck") return ["Again at the end", "Points", size];
  if (kind === "reload") {
    const limit = row.maxMemory ? ` · up\u00a0to\u00a0${byteSize(row.maxMemory)}` : "";
    return [setupName(row) + limit, "Page load", String(row.pageLoad)];
  }
  if (kind === "compare") {
    const accumulator = row.accumulator ?? "auto";
    return [setupName(row), "Accumulator", accumulator === "auto" ? "Auto" : ACCUMULATORS[accumulator]];
  }
  return [setupName(row), "Points", size];
}

function cellsOf(row: Row, columns: Column[]): Line["cells"] {
  if (isTimed(row)) return columns.map((column) => column.value(row) ?? "–");
  if (isWrong(row)) return { problem: "Failed: wrong result", isWrong: true };
  return { problem: `Skipped: ${row.reason}`, isWrong: false };
}

export function tablesOf(report: Report): Table[] {
  const timings = report.rows.filter(isTimed);
  const columns = COLUMNS.filter(({ name, value }) => name === "Cold" || timings.some(value));
  const tables = new Map<string, Table>();
  for (const row of report.rows) {
    const [title, heading, label] = place(row, report);
    const table = tables.get(title) ?? { title, heading, columns, lines: [] };
    table.lines.push({ label, cells: cellsOf(row, columns) });
    tables.set(title, table);
  }
  return [...tables.values()];
}
