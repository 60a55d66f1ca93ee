/** A report's rows as tables of text, for the page and for Markdown alike. */

import { ACCUMULATORS, BLOB_STEPS, backendName, keysOf, PROOF_PHASES } from "../catalog.ts";
import { byteSize, counted, figure, MIB, optional, percent, powerOfTwo } from "../format.ts";
import { caveatsOf } from "./caveats.ts";
import {
  type BlobReport,
  isTimed,
  isWrong,
  type Proof,
  type Report,
  type Row,
  type Setup,
  type Timing,
} from "./report.ts";

export interface Column {
  name: string;
  unit?: string;
}

interface TimingColumn extends Column {
  value(timing: Timing): string | undefined;
}

export interface Line {
  label: string;
  /** A figure for each column, or why there are none. */
  cells: string[] | { problem: string; isWrong: boolean };
  caveats: string[];
}

export interface Table {
  title: string;
  /** What the lines' labels are. */
  heading: string;
  columns: Column[];
  lines: Line[];
}

const COLUMNS: TimingColumn[] = [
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

function setupName({ implementation, backend, mode, threads }: Setup): string {
  const parts = [
    implementation,
    backend && backendName(backend),
    mode,
    threads && counted(threads, "thread"),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** Where a row goes: its table's title and heading, and its own label. */
function place(row: Row, { kind }: Report): [title: string, heading: string, label: string] {
  const size = powerOfTwo(row.n);
  if (row.list === "scaling") {
    const title = `Fewer threads, ${size} points: ${setupName({ ...row, threads: undefined })}`;
    return [title, "Threads", String(row.threads)];
  }
  if (row.list === "recheck") return [`Again at the end: ${setupName(row)}`, "Points", size];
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

function cellsOf(row: Row, columns: TimingColumn[]): Line["cells"] {
  if (isTimed(row)) return columns.map((column) => column.value(row) ?? "–");
  if (isWrong(row)) return { problem: "Failed: wrong result", isWrong: true };
  return { problem: row.isInterrupted ? row.reason : `Skipped: ${row.reason}`, isWrong: false };
}

function proofTables({ first, warm }: Proof, setup: Setup): Table[] {
  if (!first) return [];
  const phases = keysOf(PROOF_PHASES).filter((name) => name in first.phases);
  const columns = ["Total", ...phases.map((name) => PROOF_PHASES[name])].map((name) => ({
    name,
    unit: "ms",
  }));
  const lines = Object.entries(warm ? { First: first, Warm: warm } : { First: first }).map(
    ([label, timing]) => ({
      label,
      cells: [timing.ms, ...phases.map((name) => timing.phases[name] ?? 0)].map(figure),
      caveats: [],
    }),
  );
  return [{ title: setupName(setup), heading: "Proof", columns, lines }];
}

function blobTables({ backend, first, warm }: BlobReport): Table[] {
  const steps = keysOf(BLOB_STEPS);
  const columns = steps.map((step) => ({ name: BLOB_STEPS[step], unit: "ms" }));
  const lines = Object.entries({ First: first, Warm: warm }).flatMap(([label, timing]) =>
    timing ? { label, cells: steps.map((step) => figure(timing[step])), caveats: [] } : [],
  );
  const title = setupName({ implementation: "msm-wasm", backend });
  return first ? [{ title, heading: "Blob", columns, lines }] : [];
}

export function tablesOf(report: Report): Table[] {
  if (report.blob) return blobTables(report.blob);
  if (report.proof) return proofTables(report.proof, { implementation: "msm-wasm", ...report.info });
  const timings = report.rows.filter(isTimed);
  const columns = COLUMNS.filter(({ name, value }) => name === "Cold" || timings.some(value));
  const tables = new Map<string, Table>();
  for (const row of report.rows) {
    const [title, heading, label] = place(row, report);
    const table = tables.get(title) ?? { title, heading, columns, lines: [] };
    table.lines.push({ label, cells: cellsOf(row, columns), caveats: caveatsOf(row, report) });
    tables.set(title, table);
  }
  return [...tables.values()];
}
