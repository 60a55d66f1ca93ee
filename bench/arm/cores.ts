// Times machine code on LLVM's models of ARM cores.
import { execFileSync } from "node:child_process";
import { which } from "../../scripts/lib/process.mjs";
import { ensureDebianPackages } from "../../tooling/arm.ts";

/** The first two run in order. Neoverse N1 stands for the Cortex-A76, N2 for the A710 and V2 for the X3. */
export const CORES = {
  A55: "cortex-a55",
  A510: "cortex-a510",
  N1: "neoverse-n1",
  N2: "neoverse-n2",
  V2: "neoverse-v2",
} as const;

export type Core = keyof typeof CORES;
export type Cycles = Record<Core, number>;

/** Pinned, as the cores' models change between versions. */
const LLVM = 22;
const CALLS = 4;
/** A kernel's only loop is over its lanes. */
const LANES = 4;
const BRANCH = /^(b|bl|blr|br|b\.\w+|cbn?z|tbn?z|brk|nop)\b/;

export const eachCore = (cycles: (core: Core) => number): Cycles =>
  Object.fromEntries(Object.keys(CORES).map((core) => [core, cycles(core as Core)])) as Cycles;

export function ensureLlvm(): Promise<void> {
  return ensureDebianPackages([`llvm-${LLVM}`], () => which([`llvm-mca-${LLVM}`]) !== undefined);
}

function llvm(tool: string, args: string[], input: string): string {
  return execFileSync(`llvm-${tool}-${LLVM}`, args, { input, encoding: "utf8", stdio: "pipe" });
}

/** The instructions that one call runs, without its branches, which the model cannot follow. */
export function trace(listing: string[]): string[] {
  const end = listing.findIndex((line) => /^ret/.test(line));
  if (end < 0) throw new Error("The listing has no return");
  const lines = listing.slice(0, end);
  const last = lines.findLastIndex((line) => BRANCH.test(line) && /#-\d+$/.test(line));
  const loop = last < 0 ? [] : lines.slice(last + Number(lines[last].split("#").at(-1)) / 4, last);
  const repeats = Array.from({ length: LANES - 1 }, () => loop).flat();
  return lines.toSpliced(last + 1, 0, ...repeats).filter((line) => !BRANCH.test(line));
}

/** Cycles for one call, among calls that follow each other. */
export function cyclesOf(code: Uint8Array): Cycles {
  const listing = llvm("mc", ["--disassemble", "-triple=aarch64", "-mattr=+all"], code.join(" "));
  const lines = listing.split("\n").map((line) => line.trim());
  const assembly = trace(lines.filter((line) => /^\w/.test(line))).join("\n");
  return eachCore((core) => {
    const target = ["-mtriple=aarch64", `-mcpu=${CORES[core]}`];
    const report = llvm(
      "mca",
      [...target, `-iterations=${CALLS}`, "-all-views=0", "-summary-view"],
      assembly,
    );
    return Number(report.match(/Total Cycles: +(\d+)/)?.[1]) / CALLS;
  });
}
