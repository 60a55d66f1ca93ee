/** A key on an engine: resident if it fits, and else left where it is, to be read for each proof. */
import { badFile } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import type { Runner } from "../jobs/runner.ts";
import {
  COEFFICIENT_BYTES,
  type KeyFile,
  type KeyHeader,
  type KeySection,
  type QueryName,
} from "../keys/key-file.ts";
import { fleeting, type StoredKey } from "../keys/stored.ts";
import { makeCopies } from "../msm/copies.ts";
import { TERMS_WORTH_A_COPY } from "../msm/run.ts";
import type { Validation } from "../types.ts";
import { deferred, ignore } from "../util/abort.ts";
import { areEqual } from "../util/bytes.ts";
import { stretchLength } from "./budget.ts";
import type { KeyAtHand, KeyParts } from "./prove.ts";
import { stretchesOf } from "./queries.ts";
import { loadMatrix } from "./quotient.ts";
import { type KeyRecords, loadVerifyingKey, type VerifyingKey } from "./verifying-key.ts";

/** A longer one is hardly faster for each point. */
const LONGEST_STRETCH = 2 ** 18;

export interface ProvingKey {
  runner: Runner;
  header: KeyHeader;
  verifyingKey: VerifyingKey;
  resident: KeyParts | undefined;
  /** The key for one proof. */
  forJob(job: Job): Promise<KeyAtHand>;
}

export interface Loading {
  validate: Validation;
  /** The verification key that the key must have. */
  expected: KeyRecords | undefined;
  onCircuit(module: Uint8Array): void;
  /** Runs beside the loading of a resident key, in the same job. */
  meanwhile?: ((job: Job, key: KeyAtHand) => Promise<void>) | undefined;
}

export function loadResident(
  runner: Runner,
  file: KeyFile,
  loading: Loading,
  signal: AbortSignal,
): Promise<ProvingKey> {
  return runner.run({ signal }, async (job) => {
    const { header } = file;
    const [preamble, arrivals] = [new Preamble(job, loading), new Arrivals()];
    const verifyingKey = (): VerifyingKey => preamble.verifyingKey;
    const load = async (): Promise<void> => {
      const most = (): number => Number.POSITIVE_INFINITY;
      for await (const parts of partsOf(job, file, loading.validate, most, preamble)) arrivals.add(parts);
      arrivals.end();
    };
    await Promise.all([load(), loading.meanwhile?.(job, { header, parts: arrivals, verifyingKey })]);
    const resident = merged(arrivals.all);
    for (const id of [verifyingKey().id, ...idsOf(resident)]) job.keep(id);
    const forJob = async (proof: Job): Promise<KeyAtHand> => {
      await copyForShards(proof, resident);
      return { header, parts: [resident], verifyingKey };
    };
    return { runner, header, verifyingKey: verifyingKey(), resident, forJob };
  });
}

export function leaveStored(
  runner: Runner,
  stored: StoredKey,
  loading: Loading,
  signal: AbortSignal,
  longestStretch = LONGEST_STRETCH,
): Promise<ProvingKey> {
  const { header } = stored;
  /** Each part has the memory to itself in turn. */
  async function* stream(job: Job): AsyncGenerator<KeyParts> {
    const most = async (query: QueryName): Promise<number> =>
      Math.min(await stretchLength(runner, query), longestStretch);
    for await (const parts of partsOf(job, fleeting(await stored.read(job.signal)), loading.validate, most)) {
      yield parts;
      for (const id of idsOf(parts)) job.free(id);
    }
  }
  return runner.run({ signal }, async (job) => {
    const preamble = new Preamble(job, loading);
    for (const section of stored.preamble) await preamble.take(section);
    const { verifyingKey } = preamble;
    job.keep(verifyingKey.id);
    const forJob = async (proof: Job): Promise<KeyAtHand> => ({
      header,
      parts: stream(proof),
      verifyingKey: () => verifyingKey,
    });
    return { runner, header, verifyingKey, resident: undefined, forJob };
  });
}

/** Left to the MSMs, the copies would wait for the quotient, and the MSMs for them. */
export async function copyForShards(job: Job, { stretches }: KeyParts): Promise<void> {
  if (job.resources.pool.shards.length === 1) return;
  for (const { bases } of stretches) {
    bases.isUsedOnce = false;
    if (bases.length >= TERMS_WORTH_A_COPY) await makeCopies(job, bases);
  }
}

/** Loads the matrices and the queries, with at most `most` points to a stretch. The job owns them. */
async function* partsOf(
  job: Job,
  { header, sections }: KeyFile,
  validate: Validation,
  most: (query: QueryName) => number | Promise<number>,
  preamble?: Preamble,
): AsyncGenerator<KeyParts> {
  const nothing = merged([]);
  for await (const section of sections) {
    if (!("runs" in section)) {
      await preamble?.take(section);
    } else if (section.name === "coefficients") {
      let first = 0;
      for await (const records of section.runs) {
        yield { ...nothing, matrices: [await loadMatrix(job, header, records, first)] };
        first += records.length / COEFFICIENT_BYTES;
      }
      yield { ...nothing, hasLastMatrix: true };
    } else {
      for await (const stretch of stretchesOf(job, header, section, validate, () => most(section.name))) {
        yield { ...nothing, stretches: [stretch] };
      }
    }
  }
}

function merged(list: readonly KeyParts[]): KeyParts {
  return {
    matrices: list.flatMap(({ matrices }) => matrices),
    hasLastMatrix: list.some(({ hasLastMatrix }) => hasLastMatrix),
    stretches: list.flatMap(({ stretches }) => stretches),
  };
}

function idsOf({ matrices, stretches }: KeyParts): number[] {
  return [...matrices, ...stretches.map(({ bases }) => bases.id)];
}

/** Takes a key's verification key and its circuit. */
class Preamble {
  verifyingKey!: VerifyingKey;
  #job: Job;
  #loading: Loading;

  constructor(job: Job, loading: Loading) {
    this.#job = job;
    this.#loading = loading;
  }

  async take(section: KeySection): Promise<void> {
    if (section.name === "circuit") this.#loading.onCircuit(section.module);
    if (section.name !== "verificationKey") return;
    const key = await loadVerifyingKey(this.#job, section, "snarkjs");
    const { expected = key } = this.#loading;
    if (!areEqual(key.g1, expected.g1) || !areEqual(key.g2, expected.g2)) {
      throw badFile("The key has another verification key than the option verificationKey");
    }
    if (key.g2.subarray((key.g2.length / 3) * 2).every((byte) => byte === 0)) {
      throw badFile("The key's point delta2 is the identity, so no proof could be blinded");
    }
    this.verifyingKey = key;
  }
}

/** The parts of a key as they are loaded. Its reader gets all that have come since it last asked. */
class Arrivals implements AsyncIterable<KeyParts> {
  readonly all: KeyParts[] = [];
  #hasEnded = false;
  #wake: () => void = ignore;

  add(parts: KeyParts): void {
    this.all.push(parts);
    this.#wake();
  }

  end(): void {
    this.#hasEnded = true;
    this.#wake();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<KeyParts> {
    for (let taken = 0; taken < this.all.length || !this.#hasEnded; ) {
      const fresh = this.all.slice(taken);
      const { promise: more, resolve } = deferred<void>();
      [taken, this.#wake] = [this.all.length, resolve];
      if (fresh.length > 0) yield merged(fresh);
      else await more;
    }
  }
}
