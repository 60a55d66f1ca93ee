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
const VECTORS = 4;
/** The caller's part. Without it, each call would wait for whatever the last one left in these registers. */
const ARGUMENTS = Array.from({ length: 6 }, (_, index) => `mov w${index}, #${4096 * index}`);
const BRANCH = /^(b|bl|blr|br|b\.\w+|cbn?z|tbn?z|brk|nop)\b/;

export const eachCore = (cycles: (core: Core) => number): Cycles =>
  Object.fromEntries(Object.keys(CORES).map((core) => [core, cycles(core as Core)])) as Cycles;

export function ensureLlvm(): Promise<void> {
  return ensureDebianPackages([`llvm-${LLVM}`], () => which([`llvm-mca-${LLVM}`]) !== undefined);
}

function llvm(tool: string, args: string[], input: string): string {
  return execFileSync(`llvm-${tool}-${LLVM}`, args, { input, encoding: "utf8", stdio: "pipe" });
}

/** In instructions. */
const distance = (branch: string): number => Number(branch.split("#").at(-1)) / 4;

/** How a backend's kernels go through four lanes. */
export interface Shape {
  calls: number;
  /** How often a kernel's one loop runs, if it has any. */
  turns: number;
}

/** The instructions that one call runs, without its branches, which the model cannot follow. */
function trace(listing: string[], turns: number): string[] {
  const end = listing.findIndex((line) => /^ret/.test(line));
  if (end < 0) throw new Error("The listing has no return");
  const lines = listing.slice(0, end);
  const last = lines.findLastIndex((line) => BRANCH.test(line) && /#-\d+$/.test(line));
  const loop = last < 0 ? [] : lines.slice(last + distance(lines[last]), last);
  const repeats = Array.from({ length: turns - 1 }, () => loop).flat();
  // A product is seldom as large as p, so the branch around its last subtraction is taken.
  const skip = lines.findIndex((line, at) => at > last && /^b\./.test(line) && at + distance(line) < end);
  if (skip >= 0) lines.splice(skip, distance(lines[skip]));
  return lines.toSpliced(last + 1, 0, ...repeats).filter((line) => !BRANCH.test(line));
}

/** Cycles for four lanes, among calls that follow each other. */
export function cyclesOf(code: Uint8Array, { calls, turns }: Shape): Cycles {
  const listing = llvm("mc", ["--disassemble", "-triple=aarch64", "-mattr=+all"], code.join(" "));
  const lines = listing.split("\n").map((line) => line.trim());
  const assembly = [
    ...ARGUMENTS,
    ...trace(
      lines.filter((line) => /^\w/.test(line)),
      turns,
    ),
  ].join("\n");
  return eachCore((core) => {
    const target = ["-mtriple=aarch64", `-mcpu=${CORES[core]}`];
    const report = llvm(
      "mca",
      [...target, `-iterations=${VECTORS * calls}`, "-all-views=0", "-summary-view"],
      assembly,
    );
    return Number(report.match(/Total Cycles: +(\d+)/)?.[1]) / VECTORS;
  });
}
