import { CURVE_TITLES, SCALARS, subjectName } from "../catalog.ts";
import { byteSize, counted, milliseconds, powerOfTwo } from "../format.ts";
import { type RunKind, toQuery } from "../settings.ts";
import { describeCircuit, describeLoop, leadingRow, peerFindings, WRONG_SUM } from "./findings.ts";
import { noticesOf } from "./notices.ts";
import { hasWrongSum, type Proof, type Report } from "./report.ts";
import { type Table, tablesOf } from "./tables.ts";
import { answerOf, verdictOf } from "./verdict.ts";

/** Error messages and user agents are not ours, and must not become markup where the report is pasted. */
const plain = (text: string): string => text.replace(/[\\`*_[\]<>|]/g, "\\$&").replace(/\s+/g, " ");

const tableLine = (cells: string[]): string => `| ${cells.map(plain).join(" | ")} |`;

function tableBlock({ title, heading, columns, lines }: Table): string {
  const notes = lines.flatMap(({ label, caveats }) =>
    caveats.map((text) => `- ${plain(`${label}: ${text}`)}`),
  );
  return [
    `### ${plain(title)}\n`,
    tableLine([heading, ...columns.map(({ name, unit }) => (unit ? `${name} (${unit})` : name))]),
    tableLine(["---", ...columns.map(() => "---:")]),
    ...lines.map(({ label, cells }) =>
      tableLine([label, ...(Array.isArray(cells) ? cells : columns.map((_, i) => (i ? "" : cells.problem)))]),
    ),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ].join("\n");
}

function facts({ kind, status, date, settings, device, info }: Report): string[] {
  const list = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(", ");
  const inputs: Partial<Record<RunKind, string>> = {
    proof: list("Groth16", info && CURVE_TITLES[info.curve]),
    blob: "random blobs",
  };
  return [
    `Run: ${list(kind, status, date)}`,
    `Inputs: ${inputs[kind] ?? `${subjectName(settings)}, ${SCALARS[settings.scalars].toLowerCase()} scalars`}`,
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

function proofConclusions(proof: Proof): string[] {
  const { downloadMs, loadMs, first, warm, memoryBytes } = proof;
  const sentences = [
    describeCircuit(proof),
    `The download took ${milliseconds(downloadMs)}.`,
    `Loading took ${milliseconds(loadMs)}.`,
    first && `The first proof took ${milliseconds(first.ms)}, and verified.`,
    warm && `A warm one took ${milliseconds(warm.ms)}.`,
    memoryBytes && `The prover held ${byteSize(memoryBytes)} of wasm memory.`,
  ];
  return [sentences.filter(Boolean).join(" ")];
}

function conclusions(report: Report): string[] {
  if (report.proof) return proofConclusions(report.proof);
  if (report.blob) return [`Loading took ${milliseconds(report.blob.loadMs)}.`];
  if (hasWrongSum(report)) return [WRONG_SUM];
  if (report.kind === "reload") return [describeLoop(report)];
  const verdict = verdictOf(report);
  if (verdict) return [`Is auto the fastest? ${answerOf(verdict)}. ${verdict.text}`];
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
    ...noticesOf(report).map(
      ({ text, details }) => `> ${plain(details ? `${text} Details: ${details}` : text)}`,
    ),
    ...conclusions(report).map(plain),
    ...tablesOf(report).map(tableBlock),
    "Every result that has a time above was checked.",
  ];
  return `${blocks.join("\n\n")}\n`;
}
