import type { Accumulator, Backend, EngineInfo, Features, Mode, Plan } from "msm-wasm";
import type { BlobStep, Peer, ProofPhase, Subject } from "../catalog.ts";
import type { Failure } from "../failures.ts";
import type { RunKind, Settings } from "../settings.ts";

/** The build fills this in. */
declare const PACKAGE_VERSION: string;

/** Which list of the JSON report a row belongs to. */
export type List = "results" | "scaling" | "peers" | "recheck";

/** One MSM to time. */
export interface Trial extends Subject {
  n: number;
  accumulator?: Accumulator | "auto";
}

/** What computes it. */
export interface Setup {
  implementation: "msm-wasm" | Peer;
  threads?: number;
  backend?: Backend;
  mode?: Mode;
  maxMemory?: number;
}

/** What msm-wasm tells about a run, to tune from. */
export interface Diagnostics {
  memoryBytes: number;
  plan: Plan;
  /** For each shard, the phases of its last call. */
  phases: { name: string; tasks: number; msByThread: number[] }[][];
}

export interface Timing extends Partial<Diagnostics> {
  verified: true;
  /** The median of `warmMs`, or `coldMs` if there was only one call. */
  ms: number;
  coldMs: number;
  warmMs: number[];
  /** Half the interquartile range of `warmMs`, as a share of `ms`. */
  spread?: number;
  loadMs: number;
  tableMs?: number;
}

export interface WrongResult {
  verified: false;
  ms: null;
  expected: string;
  received: string;
}

export interface Skip {
  verified?: undefined;
  reason: string;
  /** For a developer. */
  details?: string;
  /** The visitor cut it short, so it says nothing of the device. */
  isInterrupted?: true;
}

export type Outcome = Timing | WrongResult | Skip;
export type Row<O extends Outcome = Outcome> = { list: List; pageLoad?: number } & Trial & Setup & O;

export interface ProofTiming {
  ms: number;
  /** Milliseconds in each phase. Phases may overlap. */
  phases: Partial<Record<ProofPhase, number>>;
}

export interface Proof {
  circuit: "built-in" | "own";
  keyBytes: number;
  nVars: number;
  nPublic: number;
  domainSize: number;
  resident: boolean;
  /** The wait for the network, for the key and for the prover's own files. */
  downloadMs: number;
  /** `createProver`, without its wait for the network. */
  loadMs: number;
  /** The prover verifies each proof before returning it, so this is true once there is one. */
  verified: boolean;
  memoryBytes?: number;
  first?: ProofTiming;
  /** The medians of the later proofs, which `samples` lists. */
  warm?: ProofTiming & { spread?: number; samples: number[] };
}

/** Milliseconds in each call. */
export type BlobTiming = Record<BlobStep, number>;

/** Each commitment that has a time was verified. */
export interface BlobReport {
  backend: Backend;
  /** `loadKzg`, without its wait for the network. */
  loadMs: number;
  first?: BlobTiming;
  warm?: BlobTiming;
}

export interface Device extends Features {
  userAgent: string;
  isolated: boolean;
  model?: string;
  architecture?: string;
  memoryGiB?: number;
}

export interface Report {
  kind: RunKind;
  version: string;
  date: string;
  status: "running" | "complete" | "stopped" | "failed";
  /** What ended the run early. */
  failure?: Failure;
  seconds: number;
  wasHidden: boolean;
  settings: Settings;
  device?: Device;
  info?: EngineInfo;
  /** A notice for each file that did not arrive. */
  failedDownloads: string[];
  /** What was wrong with the link that opened the page. */
  linkProblems?: string[];
  rows: Row[];
  proof?: Proof;
  blob?: BlobReport;
}

export function newReport(kind: RunKind, settings: Settings, linkProblems: string[]): Report {
  const origin = { version: PACKAGE_VERSION, date: new Date().toISOString() };
  return {
    kind,
    ...origin,
    status: "running",
    seconds: 0,
    wasHidden: false,
    settings,
    failedDownloads: [],
    linkProblems,
    rows: [],
  };
}

export const isTimed = (row: Row): row is Row<Timing> => row.verified === true;
export const isWrong = (row: Row): row is Row<WrongResult> => row.verified === false;
export const isSkipped = (row: Row): row is Row<Skip> => row.verified === undefined;

/** After one, no other time of ours is worth a comparison. */
export const hasWrongSum = ({ rows }: Report): boolean =>
  rows.some((row) => isWrong(row) && row.implementation === "msm-wasm");

export function timed(report: Report, list: List): Row<Timing>[] {
  return report.rows.filter(isTimed).filter((row) => row.list === list);
}
