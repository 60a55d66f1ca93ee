/** A call's witness, given or computed, and whether it and its circuit fit the key. */
import { badFile, badOption } from "../errors.ts";
import { readWtns } from "../files/wtns.ts";
import { SCALAR_BYTES, ScalarCopy, type Scalars } from "../input/scalars.ts";
import type { KeyHeader } from "../keys/key-file.ts";
import { CURVE_TITLES, GROUP_ORDERS } from "../manifest.ts";
import { locate } from "../source/file.ts";
import { containerKind, isGzip } from "../source/identify.ts";
import { discard, isBlob, isUrl } from "../source/kinds.ts";
import type { Curve, FileSource } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { asBytes, wipe } from "../util/bytes.ts";
import type { Circuit, OnLog } from "../witness/circuit.ts";
import { captureInput } from "../witness/input.ts";
import { stopwatch } from "./prove.ts";
import type { ProveOptions } from "./types.ts";

const SUFFIX = " of the witness";

/** What a call is to prove, as it was when the call was made. */
export interface Statement {
  /** Starts on what can be done without the key. It resolves once nothing is left to wait for but our own work. */
  prepare(circuit: Promise<Circuit> | Circuit | undefined, signal: AbortSignal): Promise<unknown>;
  /** The same bytes each time, unless the circuit is another. */
  witness(
    header: KeyHeader,
    circuit: Circuit | undefined,
    signal: AbortSignal,
    onLog?: OnLog,
  ): Promise<Scalars>;
  /** Wipes the witness. */
  end(): void;
}

/** A `.wtns` file, or scalars. */
export function givenWitness(given: unknown, options: ProveOptions): Statement {
  const { scalarFormat = "le", reduce = false, stallMs, retries } = options;
  const bytes = asBytes(given);
  if (Array.isArray(given) || (bytes && holdsScalars(bytes))) {
    const copy = new ScalarCopy(given, { scalarFormat, reduce }, SUFFIX);
    copy.take();
    let converting: Promise<void> | undefined;
    return {
      prepare: async () => {},
      async witness(header, _, signal) {
        checkLength("The witness has", copy.length, header);
        converting ??= copy.convert(GROUP_ORDERS[header.curve], signal);
        await converting;
        return copy;
      },
      end: () => wipe(copy.bytes),
    };
  }
  const source = locate(given, "The witness") as FileSource;
  // Reading bytes copies them at once.
  let file = bytes && readWtns(bytes);
  file?.catch(ignore);
  const read = (signal: AbortSignal): ReturnType<typeof readWtns> => {
    file ??= readWtns(source, { signal, stallMs, retries });
    return file;
  };
  // What is at hand stays there until its turn, so that waiting calls hold no memory.
  const isAtHand = isBlob(source) || (isUrl(source) && source.protocol === "file:");
  return {
    prepare: async (_, signal) => isAtHand || read(signal),
    async witness(header, _, signal) {
      const { curve, scalars } = await read(signal);
      checkField("The witness", GROUP_ORDERS[curve], header);
      checkLength("The witness has", scalars.length / SCALAR_BYTES, header);
      return { bytes: scalars, format: "le", reduce, suffix: SUFFIX };
    },
    end: () => (file ? void file.then(({ scalars }) => wipe(scalars), ignore) : discard(source)),
  };
}

/** The witness that a circuit computes from its input. */
export function computedWitness(input: unknown, options: ProveOptions): Statement {
  const captured = captureInput(input);
  const witnesses = new Map<Circuit, Promise<Uint8Array>>();
  const run = async (circuit: Circuit, signal: AbortSignal, onLog = options.onLog): Promise<Uint8Array> => {
    const stop = stopwatch("witness", options);
    const bytes = await circuit.witness(captured, { signal, reduce: options.reduce, onLog });
    try {
      stop();
      return bytes;
    } catch (error) {
      wipe(bytes);
      throw error;
    }
  };
  const compute = async (
    circuit: Circuit | undefined,
    signal: AbortSignal,
    onLog?: OnLog,
  ): Promise<Uint8Array> => {
    if (!circuit) throw badOption("A witness is computed by the circuit. Pass circuit to createProver.");
    if (!witnesses.has(circuit)) witnesses.set(circuit, run(circuit, signal, onLog));
    return witnesses.get(circuit) as Promise<Uint8Array>;
  };
  return {
    prepare: async (circuit, signal) => circuit && compute(await circuit, signal),
    witness: async (_, circuit, signal, onLog) => ({
      bytes: await compute(circuit, signal, onLog),
      format: "le",
      reduce: false,
    }),
    end() {
      for (const witness of witnesses.values()) witness.then(wipe, ignore);
    },
  };
}

/** Scalars start with 1, which in no format looks like the start of a file. */
function holdsScalars(bytes: Uint8Array): boolean {
  return bytes.length > 0 && bytes.length % SCALAR_BYTES === 0 && !containerKind(bytes) && !isGzip(bytes);
}

export function checkCircuit(circuit: Circuit, header: KeyHeader): Circuit {
  checkField("The circuit", circuit.prime, header);
  checkLength("The circuit's witness has", circuit.witnessSize, header);
  if (header.nPublic <= circuit.mostPublic) return circuit;
  throw badFile(
    `The key has ${header.nPublic} public signals, but the circuit has only ${circuit.mostPublic} outputs and inputs. ` +
      "A proof would reveal other values of the witness",
  );
}

function checkField(subject: string, prime: bigint, { curve }: KeyHeader): void {
  if (prime === GROUP_ORDERS[curve]) return;
  const [other] = Object.entries(GROUP_ORDERS).find(([, order]) => order === prime) ?? [];
  const field = other ? CURVE_TITLES[other as Curve] : `the prime ${prime}`;
  throw badFile(`${subject} is for ${field}, but the key is for ${CURVE_TITLES[curve]}`);
}

function checkLength(subject: string, length: number, { nVars }: KeyHeader): void {
  if (length === nVars) return;
  throw badFile(
    `${subject} ${length} values, but the key is for ${nVars}. ` +
      "They must come from one build of one circuit, at the same level of optimisation",
  );
}
