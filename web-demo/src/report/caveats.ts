/** What a reader must know before trusting one time. The page and both exports show it beside that time. */

import { backendName } from "../catalog.ts";
import { byteSize, MIB, percent } from "../format.ts";
import { isTimed, type Proof, type Report, type Row, type Setup, type Timing } from "./report.ts";

/** A spread beyond this share makes a time noisy. */
const NOISY = 0.15;

type Engine = Pick<Setup, "backend" | "mode">;

/** Whether two times may be held against each other as those of one engine. */
export const sameEngine = (a: Engine, b: Engine): boolean => a.backend === b.backend && a.mode === b.mode;

/** The engine may find that no table within the budget is faster than none. */
export const hasTable = ({ plan }: Row<Timing>): boolean => plan !== undefined && plan.method !== "none";

const noise = (spread = 0): string | false =>
  spread > NOISY && `Noisy: its calls varied by ±${percent(spread)}.`;

export function caveatsOf(row: Row, { kind, settings, info }: Report): string[] {
  if (!isTimed(row)) return [];
  const { backend, mode, plan, warmMs, spread } = row;
  const strays = kind === "quick" && backend && info && !sameEngine(row, info);
  return [
    kind !== "reload" && warmMs.length === 0 && "Called once, so this is a cold time.",
    noise(spread),
    settings.table > 0 &&
      plan &&
      !hasTable(row) &&
      `No table was built: none within ${byteSize(settings.table * MIB)} is faster.`,
    strays && `Ran on ${backendName(backend)} in ${mode} mode, unlike the engine that the run began with.`,
  ].filter((caveat) => typeof caveat === "string");
}

export function proofCaveats({ resident, warm }: Proof): string[] {
  return [
    !resident && "The key does not fit in memory, so each proof reads it anew.",
    noise(warm?.spread),
  ].filter((caveat) => typeof caveat === "string");
}
