/** What the headline says, apart from how it is drawn. */

import { BLOB_STEPS, CURVE_TITLES, keysOf, PROOF_PHASES, SCALARS, subjectName } from "../catalog.ts";
import { byteSize, counted, MIB, milliseconds, optional, powerOfTwo } from "../format.ts";
import { caveatsOf, hasTable } from "../report/caveats.ts";
import {
  describeCircuit,
  describeLoop,
  leadingRow,
  pathName,
  peerFindings,
  scalingRows,
  timelineOf,
  WRONG_SUM,
} from "../report/findings.ts";
import { hasWrongSum, isSkipped, type Report, type Row, type Timing, timed } from "../report/report.ts";
import { answerOf, verdictOf } from "../report/verdict.ts";
import { focusSize, type Settings } from "../settings.ts";
import { COLOURS } from "./dom.ts";

export interface Bar {
  label: string;
  ms: number;
  /** A CSS variable. A bar without one is quoted, not measured. */
  colour?: string;
}

interface Headline {
  title: string;
  /** The answer. Absent while there is none. */
  figure?: string;
  badge?: [text: string, level: string];
  finding: string;
  comparisons?: string[];
  caveats?: string[];
  statistics?: [name: string, value?: string][];
  /** Steps that follow one another. */
  timeline?: Bar[];
  barsTitle?: string;
  bars: Bar[];
}

/** Table 4 of the paper in `QUOTED_SOURCE`. */
const QUOTED: Bar[] = [
  { label: "gnark-crypto", ms: 509 },
  { label: "arkworks", ms: 2309 },
];
export const QUOTED_SOURCE =
  "Multi-threaded, and not measured here. From Botrel and El Housni, “Faster Montgomery multiplication and Multi-Scalar-Multiplication for SNARKs” (2023).";

const CHECKED: Headline["badge"] = ["✓ Checked", "good"];

function quotedBars({ curve, group, scalars }: Settings, n: number): Bar[] {
  return curve === "bls12-377" && group === "g1" && scalars === "uniform" && n === 2 ** 16 ? QUOTED : [];
}

const titleOf = (settings: Settings, n = focusSize(settings)) =>
  `${powerOfTwo(n)} points on ${subjectName(settings)}`;

export function beforeRun(settings: Settings): Headline {
  return {
    title: titleOf(settings),
    finding: "Run the benchmark to see this device's time.",
    bars: quotedBars(settings, focusSize(settings)),
  };
}

function withoutTime(report: Report): Headline {
  const finding = report.status === "running" ? "Measuring…" : "Nothing was timed. The reason is below.";
  const stopped = "Stopped before the first result.";
  return { ...beforeRun(report.settings), finding: report.status === "stopped" ? stopped : finding };
}

const labelOf = ({ implementation, threads = 1 }: Row): string =>
  `${implementation}, ${counted(threads, "thread")}`;

const barOf = (row: Row<Timing>): Bar => ({
  label: labelOf(row),
  ms: row.ms,
  colour: COLOURS[row.implementation],
});

function quickHeadline(report: Report, row: Row<Timing>): Headline {
  const { settings } = report;
  const alone = scalingRows(report).filter(({ threads }) => threads === 1);
  const rivals = [...alone, ...timed(report, "peers")].filter(({ n }) => n === row.n);
  const table = hasTable(row) ? `, with a table of up to ${byteSize(settings.table * MIB)}` : "";
  const inputs = `One MSM of ${counted(row.n, `${SCALARS[settings.scalars].toLowerCase()} scalar`)}${table}.`;
  return {
    title: titleOf(settings, row.n),
    figure: milliseconds(row.ms),
    badge: CHECKED,
    finding: inputs,
    comparisons: report.status === "running" ? [] : peerFindings(report),
    caveats: [row, ...rivals].flatMap((shown) =>
      caveatsOf(shown, report).map((text) => `${labelOf(shown)}. ${text}`),
    ),
    bars: [...[row, ...rivals].map(barOf), ...quotedBars(settings, row.n)],
  };
}

function compareHeadline(report: Report): Headline {
  const verdict = verdictOf(report);
  const bars = timed(report, "results").map((row) => {
    const isAuto = row.accumulator === "auto";
    const label = isAuto ? `Auto (${pathName(row)})` : pathName(row);
    return { label, ms: row.ms, colour: isAuto ? "--accent" : "--outline" };
  });
  return {
    title: `Is auto the fastest for ${titleOf(report.settings)}?`,
    figure: verdict ? answerOf(verdict) : "…",
    badge: verdict?.conclusive ? CHECKED : undefined,
    finding: verdict?.text ?? (report.status === "running" ? "Comparing…" : "The comparison is incomplete."),
    bars: bars.sort((a, b) => a.ms - b.ms),
  };
}

function reloadHeadline(report: Report): Headline {
  const { rows } = report;
  return {
    title: "Reload loop",
    figure: `${timed(report, "results").length} of ${rows.length}`,
    badge: rows.some((row) => isSkipped(row) && !row.isInterrupted)
      ? ["Some loads failed", "warning"]
      : CHECKED,
    finding: describeLoop(report),
    bars: [],
  };
}

function proofHeadline({ status, info, proof }: Report): Headline {
  const title = `A Groth16 proof${info ? ` on ${CURVE_TITLES[info.curve]}` : ""}`;
  if (status === "failed" && !proof?.verified) {
    return {
      title,
      figure: "No proof",
      badge: ["✗ Failed", "error"],
      finding: proof ? describeCircuit(proof) : "The prover did not start.",
      bars: [],
    };
  }
  const { loadMs, first, warm, memoryBytes } = proof ?? {};
  const shown = warm ?? first;
  const phases = keysOf(PROOF_PHASES).filter((name) => shown && name in shown.phases);
  const waiting = status === "running" ? "Getting the key ready…" : "Stopped before the key was loaded.";
  return {
    title,
    figure: optional(shown?.ms, milliseconds),
    badge: shown && ["✓ Verified", "good"],
    finding: proof ? describeCircuit(proof) : waiting,
    statistics: [
      ["Loading", optional(loadMs, milliseconds)],
      ["First proof", optional(first?.ms, milliseconds)],
      ["Warm proof", optional(warm?.ms, milliseconds)],
      ["Memory", optional(memoryBytes, byteSize)],
    ],
    timeline: proof && timelineOf(proof).map((step) => ({ ...step, colour: "--accent" })),
    barsTitle: `Where the time went in ${warm ? "a warm" : "the first"} proof`,
    bars: phases.map((name) => ({
      label: PROOF_PHASES[name],
      ms: shown?.phases[name] ?? 0,
      colour: "--accent",
    })),
  };
}

function blobHeadline({ status, blob }: Report): Headline {
  const title = "A blob's KZG commitment";
  if (status === "failed") {
    return {
      title,
      figure: "No commitment",
      badge: ["✗ Failed", "error"],
      finding: "The reason is below.",
      bars: [],
    };
  }
  const shown = blob?.warm ?? blob?.first;
  return {
    title,
    figure: optional(shown?.commit, milliseconds),
    badge: shown && ["✓ Verified", "good"],
    finding: "One blob of 128 KiB on Ethereum's setup, on one thread.",
    statistics: [
      ["Loading", optional(blob?.loadMs, milliseconds)],
      ["First commitment", optional(blob?.first?.commit, milliseconds)],
    ],
    bars: shown
      ? keysOf(BLOB_STEPS).map((step) => ({ label: BLOB_STEPS[step], ms: shown[step], colour: "--accent" }))
      : [],
  };
}

export function headlineOf(report: Report): Headline {
  if (report.kind === "proof") return proofHeadline(report);
  if (report.kind === "blob") return blobHeadline(report);
  if (hasWrongSum(report)) {
    return {
      title: subjectName(report.settings),
      figure: "Wrong result",
      badge: ["✗ Failed", "error"],
      finding: WRONG_SUM,
      bars: [],
    };
  }
  if (report.kind === "reload" && report.rows.length > 0) return reloadHeadline(report);
  const row = leadingRow(report);
  // The headline waits for its size, so that it does not jump about while smaller ones come in.
  const isWaiting = report.status === "running" && row?.n !== focusSize(report.settings);
  if (!row || isWaiting) return withoutTime(report);
  return report.kind === "compare" ? compareHeadline(report) : quickHeadline(report, row);
}
