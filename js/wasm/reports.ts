/** What an instance reports as JSON. */
import type { Backend, Curve, Format, Plan } from "../types.ts";

export interface FormatDescription {
  size: number;
  countPrefix: "u64le" | "u32be" | null;
  scalarFormat: "le" | "be" | null;
}

export interface GroupDescription {
  degree: 1 | 2;
  fieldBytes: number;
  /** Of a loaded point. */
  pointMemory: number;
  tablePointBytes: number;
  formats: Partial<Record<Format, FormatDescription>>;
}

export interface Description {
  curve: Curve;
  backend: Backend;
  order: string;
  /** Roots of unity, from that of the largest order down to 1. */
  roots: string[];
  /** Where there is a prover: the memory of each choice of the quotient's terms, for each row. */
  quotientRowBytes: Record<string, number>;
  groups: GroupDescription[];
}

/** The tasks of an instance's last long command, as measured. */
export interface Run {
  plans: Plan[];
  phases: { name: string; tasks: { thread: number; ms: number }[] }[];
  ms: number;
  grewInParallel: boolean;
}
