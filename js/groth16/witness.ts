/** The caller's witness, as little-endian scalars that fit the key. */
import { badFile, MsmError } from "../errors.ts";
import { readWtns } from "../files/wtns.ts";
import { power } from "../fr/modular.ts";
import { CONVERSION_PIECE, readInteger, writeInteger } from "../input/bigint.ts";
import { SCALAR_BYTES, ScalarCopy } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import { CURVE_TITLES, GROUP_ORDERS } from "../manifest.ts";
import { containerKind, isGzip } from "../source/identify.ts";
import type { FileSource } from "../types.ts";
import { asBytes, viewOf } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
import type { Key } from "./key.ts";
import type { ProveOptions } from "./types.ts";

/** A witness that a call has been given. Bytes are copied at once, so the caller may reuse its own. */
export class WitnessInput {
  /** For the job to wipe. */
  readonly secrets: Uint8Array[] = [];
  #source: unknown;
  #scalars: ScalarCopy | undefined;
  #reduce: boolean;

  constructor(source: unknown, { scalarFormat, reduce = false }: ProveOptions) {
    const bytes = asBytes(source);
    this.#reduce = reduce;
    if (Array.isArray(source) || (bytes && holdsScalars(bytes))) {
      this.#scalars = new ScalarCopy(
        bytes ?? (source as unknown[]),
        scalarFormat ?? "le",
        reduce,
        " of the witness",
      );
      this.secrets.push(this.#scalars.take());
    } else {
      this.#source = bytes?.slice() ?? source;
      if (bytes) this.secrets.push(this.#source as Uint8Array);
    }
  }

  async read(job: Job, key: Key): Promise<Uint8Array> {
    const { signal } = job;
    const { order } = job.resources.pool;
    await this.#scalars?.convert(order, signal);
    const witness = this.#scalars?.bytes ?? (await this.#readFile(job, key));
    checkLength("The witness has", witness.length / SCALAR_BYTES, key);
    await canonicalize(witness, this.#scalars?.format ?? "le", this.#reduce, order, signal);
    if (readInteger(viewOf(witness), 0, SCALAR_BYTES) === 1n) return witness;
    throw new MsmError("BAD_WITNESS", "A witness starts with the constant 1, and this one does not.", {
      index: 0,
    });
  }

  async #readFile(job: Job, key: Key): Promise<Uint8Array> {
    const { curve, scalars } = await job.awaitInput(
      readWtns(this.#source as FileSource, { signal: job.signal }),
    );
    job.secret(scalars);
    checkField("The witness", GROUP_ORDERS[curve], key);
    return scalars;
  }
}

/** Scalars start with 1, which in no format looks like the start of a file. */
function holdsScalars(bytes: Uint8Array): boolean {
  return bytes.length > 0 && bytes.length % SCALAR_BYTES === 0 && !containerKind(bytes) && !isGzip(bytes);
}

export function checkField(subject: string, prime: bigint, { curve }: Key): void {
  if (prime === GROUP_ORDERS[curve]) return;
  const [other] = Object.entries(GROUP_ORDERS).find(([, order]) => order === prime) ?? [];
  const field = other ? CURVE_TITLES[other as Key["curve"]] : `the prime ${prime}`;
  throw badFile(`${subject} is for ${field}, but the key is for ${CURVE_TITLES[curve]}`);
}

export function checkLength(subject: string, length: number, { nVars }: Key): void {
  if (length === nVars) return;
  throw badFile(
    `${subject} ${length} values, but the key is for ${nVars}. ` +
      "They must come from one build of one circuit, at the same level of optimisation",
  );
}

/** In place. A little-endian value whose top word is below r's, as nearly all are, is not looked at further. */
function canonicalize(
  witness: Uint8Array,
  format: string,
  reduce: boolean,
  order: bigint,
  signal: AbortSignal,
): Promise<void> {
  const view = viewOf(witness);
  const topWord = Number(order >> 224n);
  const factor = format === "montgomery" ? power(1n << 256n, order - 2n, order) : 1n;
  const convert = (start: number, end: number): void => {
    for (let index = start, at = start * SCALAR_BYTES; index < end; index++, at += SCALAR_BYTES) {
      if (format === "be") witness.subarray(at, at + SCALAR_BYTES).reverse();
      if (format !== "montgomery" && view.getUint32(at + SCALAR_BYTES - 4, true) < topWord) continue;
      const value = readInteger(view, at, SCALAR_BYTES);
      if (value >= order && !reduce) {
        const message = `Scalar ${index} of the witness is not below the group order r. Pass reduce: true to take it modulo r.`;
        throw new MsmError("SCALAR_OUT_OF_RANGE", message, { index });
      }
      writeInteger(view, at, SCALAR_BYTES, (value * factor) % order);
    }
  };
  return inPieces(witness.length / SCALAR_BYTES, CONVERSION_PIECE, convert, signal);
}
