import { badOption } from "../errors.ts";
import { decodePoints } from "../input/bigint.ts";
import type { Runner } from "../jobs/runner.ts";
import type { Held } from "../msm/msm.ts";
import type { Format, GroupName, Point, ScalarFormat, Tuning } from "../types.ts";
import type { FormatDescription, GroupDescription } from "../wasm/reports.ts";
import type { TableShape } from "../wasm/surface.ts";
import { type AnyOptions, quoteAll } from "./options.ts";
import type { Origin } from "./origin.ts";

/** One group of one engine. */
export class GroupContext {
  readonly runner: Runner;
  readonly index: number;
  readonly name: GroupName;
  readonly description: GroupDescription;

  constructor(runner: Runner, index: number) {
    this.runner = runner;
    this.index = index;
    this.name = index === 0 ? "g1" : "g2";
    this.description = runner.pool.description.groups[index];
  }

  get title(): string {
    return `${this.runner.pool.info.curve} ${this.name}`;
  }

  hasFormat(format: string): boolean {
    return Object.hasOwn(this.description.formats, format);
  }

  /** Refuses a format that is missing, or that this group lacks. */
  formatOf(format: Format | undefined, option: "format" | "output"): FormatDescription {
    const { formats } = this.description;
    if (format !== undefined && this.hasFormat(format)) return formats[format] as FormatDescription;
    const problem =
      format === undefined
        ? `The ${option} option is required, and is never guessed`
        : `There is no ${option} ${JSON.stringify(format)} here`;
    throw badOption(`${problem}. The formats of ${this.title} are ${quoteAll(Object.keys(formats))}.`);
  }

  /** One record as the caller gets it. */
  present(record: Uint8Array, format: Format): Uint8Array | Point {
    return format === "bigint" ? decodePoints(record, this.description)[0] : record;
  }
}

/** What a call on some bases assumes unless it is told otherwise. */
export interface Defaults {
  output: Format;
  scalarFormat: ScalarFormat | undefined;
  reduce: boolean;
  offset?: number | undefined;
  tuning?: Tuning | undefined;
}

/** `defaults`, changed by the options of a call that makes bases. */
export function withOptions(
  group: GroupContext,
  defaults: Pick<Defaults, "output"> & Partial<Defaults>,
  options: AnyOptions,
): Defaults {
  const { output, scalarFormat, reduce = false, offset, tuning } = { ...defaults, ...options };
  group.formatOf(output, "output");
  return { output: output as Format, scalarFormat, reduce, offset, tuning };
}

/** Bases as the shards hold them. */
export interface Stored {
  group: GroupContext;
  id: number;
  length: number;
  shape: TableShape;
  defaults: Defaults;
  origin: Origin;
}

export function heldOf({ id, group, length }: Stored): Held {
  return { id, group: group.index, length };
}
