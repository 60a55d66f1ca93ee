import { SCALARS, subjectName } from "../catalog.ts";
import { byteSize, counted, milliseconds, powerOfTwo } from "../format.ts";
import { toQuery } from "../settings.ts";
import { leadingRow, noticesOf, peerFindings, verdictOf } from "./findings.ts";
import type { Report } from "./report.ts";
import { type Table, tablesOf } from "./tables.ts";

/** Error messages and user agents are not ours, and must not become markup where the report is pasted. */
const plain = (text: string): string => text.replace(/[\\`*_[\]<>|]/g, "\\$&").replace(/\s+/g, " ");

const tableLine = (cells: string[]): string => `| ${cells.map(plain).join(" | ")} |`;

function tableBlock({ title, heading, columns, lines }: Table): string {
  return [
    `### ${plain(title)}\n`,
    tableLine([heading, ...columns.map(({ name, unit }) => (unit ? `${name} (${unit})` : name))]),
    tableLine(["---", ...columns.map(() => "---:")]),
    ...lines.map(({ label, cells }) =>
      tableLine([label, ...(Array.isArray(cells) ? cells : columns.map((_, i) => (i ? "" : cells.problem)))]),
    ),
  ].join("\n");
}

function facts({ kind, status, date, settings, device, info }: Report): string[] {
  const list = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(", ");
  return [
    `Run: ${list(kind, status, date)}`,
    `Inputs: ${subjectName(settings)}, ${SCALARS[settings.scalars].toLowerCase()} scalars`,
    `Settings: ${toQuery(settings) || "default"}`,
    ...(device
      ? [
          `Device: ${list(device.model, device.architecture, counted(device.cores, "core"))}`,
          `Browser: ${list(device.userAgent, device.isolated ? "isolated" : "not isolated")}`,
        ]
      : []),
    ...(info
      ? [
          `Engine: ${list(info.backend, info.mode, counted(info.threads, "thread"), byteSize(info.maxMemory))}`,
          ...info.notes.map((note) => `Note: ${note}`),
        ]
      : []),
  ];
}

function conclusions(report: Report): string[] {
  const verdict = verdictOf(report);
  if (verdict) return [verdict.text];
  const row = leadingRow(report);
  if (report.kind !== "quick" || !row) return [];
  return [[`${powerOfTwo(row.n)} points took ${milliseconds(row.ms)}.`, ...peerFindings(report)].join(" ")];
}

export function toMarkdown(report: Report): string {
  const blocks = [
    `## msm-wasm ${report.version} benchmark`,
    facts(report)
      .map((fact) => `- ${plain(fact)}`)
      .join("\n"),
    ...noticesOf(report).map(({ text }) => `> ${plain(text)}`),
    ...conclusions(report).map(plain),
    ...tablesOf(report).map(tableBlock),
    "Every time above is of calls whose results were checked.",
  ];
  return `${blocks.join("\n\n")}\n`;
}
