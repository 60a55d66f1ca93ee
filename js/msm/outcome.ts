import type { MsmError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import { faultAt, SCALAR_HINT } from "../pool/errors.ts";
import type { Format } from "../types.ts";
import { concat } from "../util/bytes.ts";
import type { FormatDescription } from "../wasm/reports.ts";
import type { Refusal } from "../wasm/surface.ts";
import type { Msm } from "./msm.ts";

interface Entry {
  position: number;
  parts: Uint8Array[];
  sum?: Uint8Array;
}

/** Gathers what the tasks of some MSMs give: their points, or else the first scalar at fault. */
export class Outcome {
  #job: Job;
  #entries: Map<Msm, Entry>;
  #fault: { position: number; index: number; error: MsmError } | undefined;
  #failure: { thrown: unknown } | undefined;

  constructor(job: Job, msms: readonly Msm[]) {
    this.#job = job;
    this.#entries = new Map(msms.map((msm, position) => [msm, { position, parts: [] }]));
  }

  /** Takes the first of `records`: the sum in its own format, or a part of it as "bigint". Gives its size. */
  add(msm: Msm, records: Uint8Array, isWhole: boolean): number {
    const record = records.subarray(0, this.#sizeOf(msm, isWhole ? msm.output : "bigint"));
    const entry = this.#entry(msm);
    if (isWhole) entry.sum = record.slice();
    else entry.parts.push(record);
    return record.length;
  }

  blame(msm: Msm, index: number, refusal: Refusal): void {
    const { position } = this.#entry(msm);
    if (this.#fault && (this.#fault.position - position || this.#fault.index - index) < 0) return;
    const error = faultAt(`Scalar ${index}${msm.scalars.suffix ?? ""}`, index, refusal, SCALAR_HINT);
    this.#fault = { position, index, error };
  }

  fail(thrown: unknown): void {
    this.#failure ??= { thrown };
  }

  /** Whether work on `msm` can no longer change what the caller is told. */
  hasFailedBefore(msm: Msm): boolean {
    return (
      this.#failure !== undefined ||
      (this.#fault?.position ?? Number.POSITIVE_INFINITY) < this.#entry(msm).position
    );
  }

  isBlamed(msm: Msm): boolean {
    return this.#fault?.position === this.#entry(msm).position;
  }

  /** Once every task has ended. */
  async sums(): Promise<Uint8Array[]> {
    if (this.#failure) throw this.#failure.thrown;
    if (this.#fault) throw this.#fault.error;
    const job = this.#job;
    const { pool, queue } = job.resources;
    const fastest = pool.shards[queue.speeds.indexOf(Math.max(...queue.speeds))];
    return Promise.all(
      [...this.#entries].map(
        ([{ bases, output }, { parts, sum }]) =>
          sum ?? fastest.run("sumPoints", [bases.group, concat(parts), output], { signal: job.signal }),
      ),
    );
  }

  #entry(msm: Msm): Entry {
    return this.#entries.get(msm) as Entry;
  }

  #sizeOf({ bases }: Msm, format: Format): number {
    const { formats } = this.#job.resources.pool.description.groups[bases.group];
    return (formats[format] as FormatDescription).size;
  }
}
