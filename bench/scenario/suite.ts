import type { EngineOptions, Tuning } from "msm-wasm";
import type { Program } from "./host.ts";
import type { Distribution, GroupId } from "./problems.ts";
import { type Cell, failure, type Row, type Target } from "./results.ts";

export const RUNTIMES = ["node", "chromium", "firefox", "webkit", "bun"] as const;
export type Runtime = (typeof RUNTIMES)[number];

/** The command line's choices. What is undefined is left to each suite. */
export interface Settings {
  smoke?: boolean;
  full?: boolean;
  rounds?: number;
  /** Base-2 logarithms of point counts, like every `size` in the benchmark. */
  sizes?: number[];
  curves?: string[];
  groups?: string[];
  distribution?: Distribution;
  engine: Pick<EngineOptions, "backend" | "mode" | "threads">;
  tuning: Tuning;
  circuits: string[];
  /** The name of the packed build to race. */
  against?: string;
}

export interface Job {
  suite: string;
  runtime: Runtime;
  settings: Settings;
}

export interface Suite {
  summary: string;
  runtimes: Runtime[];
  /** Built before it starts. */
  programs?: Program[];
  /** The npm packages that it races. */
  packages?: string[];
  /** The crates of bench/peers/native that it races. */
  crates?: string[];
  run(bench: Bench): Promise<void>;
}

/** The size at which most targets are stated. */
export const USUAL_SIZE = 16;
const SMOKE_SIZES = [6, 8];

export const atUsualSize = (size: number, target?: Target): Target | undefined =>
  size === USUAL_SIZE ? target : undefined;

/** A suite's view of one run: its defaults as the command line amends them, and where its rows go. */
export class Bench {
  readonly runtime: Runtime;
  readonly settings: Settings;
  readonly #report: (row: Row) => unknown;

  constructor(runtime: Runtime, settings: Settings, report: (row: Row) => unknown) {
    this.runtime = runtime;
    this.settings = settings;
    this.#report = report;
  }

  sizes(defaults = [USUAL_SIZE]): number[] {
    return this.settings.sizes ?? (this.settings.smoke ? SMOKE_SIZES.slice(-defaults.length) : defaults);
  }

  rounds(fallback: number): number {
    return this.settings.rounds ?? (this.settings.smoke ? 1 : fallback);
  }

  /** `usual`, unless `--full`, `--curve` or `--group` choose among `all`. */
  groups<T extends GroupId>(all: T[], usual: T[] = all): T[] {
    const { full, curves, groups } = this.settings;
    if (!full && !curves && !groups) return usual;
    return all.filter(
      ({ curve, group }) => (curves?.includes(curve) ?? true) && (groups?.includes(group) ?? true),
    );
  }

  /** Reports the rows that `measure` gives, each after `labels`. If it throws, the suite still goes on. */
  async measure(
    table: string,
    labels: Row["cells"],
    measure: () => Promise<Row["cells"] | Row["cells"][]>,
  ): Promise<void> {
    const rows = await measure().catch((error): Record<string, Cell> => ({ Failure: failure(error) }));
    for (const cells of [rows].flat()) await this.#report({ table, cells: { ...labels, ...cells } });
  }
}
