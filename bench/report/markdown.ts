import { type Cell, type Figure, isFailure, isFigure, missesTarget, type Row } from "../scenario/results.ts";
import type { Report } from "./saved.ts";

const MAX_ERROR_LENGTH = 120;

/** Three significant digits, or all of a whole part that has more. */
export function amount(value: number, unit: Figure["unit"]): string {
  const digits = Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3);
  return unit === "%" ? `${value.toFixed(1)}%` : unit === "x" ? `${digits}x` : `${digits} ${unit}`;
}

function figureText(figure: Figure): string {
  const { value, unit, atLeast, atMost } = figure;
  const limit = atLeast ?? atMost;
  if (limit === undefined) return amount(value, unit);
  const target = `${atLeast === undefined ? "≤" : "≥"} ${Number(limit.toPrecision(3))}`;
  return `${amount(value, unit)} (${missesTarget(figure) ? "**missed:** " : ""}${target})`;
}

export function cellText(cell: Cell): string {
  if (isFigure(cell)) return figureText(cell);
  if (!isFailure(cell)) return cell ?? "";
  return `${cell.unavailable ? "not run" : "**failed**"}: ${cell.error.split("\n")[0].slice(0, MAX_ERROR_LENGTH)}`;
}

const unique = <T>(items: T[]): T[] => [...new Set(items)];

/** Padded, so that it reads in a terminal too. */
function table(rows: Row["cells"][]): string {
  const columns = unique(rows.flatMap(Object.keys)).map((name) => {
    const texts = [name, ...rows.map((cells) => cellText(cells[name]).replace(/[|<\\]/g, "\\$&"))];
    const width = Math.max(3, ...texts.map((text) => text.length));
    const numeric = rows.some((cells) => isFigure(cells[name]));
    const padded = texts.map((text) => (numeric ? text.padStart(width) : text.padEnd(width)));
    return padded.toSpliced(1, 0, (numeric ? ":" : "").padStart(width, "-"));
  });
  return columns[0].map((_, line) => `| ${columns.map((column) => column[line]).join(" | ")} |`).join("\n");
}

/** The commands, machines and versions behind some reports. */
function provenance(reports: Report[]): string {
  const commands = Map.groupBy(reports, ({ flags }) => flags.join(" "))
    .entries()
    .map(([flags, alike]) => {
      const runtimes = alike.map(({ runtime }) => runtime.id).join(",");
      return `\`${`npm run bench -- ${alike[0].suite} --runtime ${runtimes} ${flags}`.trim()}\``;
    });
  const runtimes = reports.map(({ runtime }) => `${runtime.name} ${runtime.version}`);
  const software = unique([...runtimes, ...reports.flatMap(({ versions }) => versions)]);
  const machines = unique(reports.map(({ hardware }) => hardware));
  return `${[...commands].join(", ")} on ${machines.join(" and ")}; ${software.join(", ")}.`;
}

/** One suite's tables, with the rows of all its runtimes together. */
export function renderSuite(reports: Report[]): string {
  const rows = reports.flatMap(({ runtime, rows }) =>
    rows.map(({ table, cells }) => ({
      table,
      cells: reports.length > 1 ? { Runtime: runtime.name, ...cells } : cells,
    })),
  );
  const tables = [...Map.groupBy(rows, (row) => row.table)].map(
    ([caption, rows]) => `${caption}:\n\n${table(rows.map(({ cells }) => cells))}`,
  );
  return [...tables, provenance(reports)].join("\n\n");
}
