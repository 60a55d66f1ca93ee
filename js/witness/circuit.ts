import type { Assignment, Halt, Key, Shape } from "../circom/runner.ts";
import { badFile, MsmError } from "../errors.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Assets } from "../start/assets.ts";
import { checkHost } from "../start/features.ts";
import type { EngineOptions } from "../types.ts";
import { abortable, ignore, withController } from "../util/abort.ts";
import type { Bytes } from "../util/bytes.ts";
import { isRefusal } from "../wasm/surface.ts";
import { type Channel, channelOpener, type OpenChannel } from "./channel.ts";
import { badInput, type CapturedInput, checkBelow, encode } from "./input.ts";
import { loadWitnessModule, type WitnessModule } from "./module.ts";
import { Signals, sizesByPosition } from "./signals.ts";

const ASSERTION_FAILED = 4;
const NO_MEMORY = 5;

export type OnLog = (line: string) => void;

export interface CircuitOptions extends EngineOptions {
  /** Gets the circuit's `log()` lines. Default: the console. */
  onLog?: OnLog | undefined;
  /** Whether to put our arithmetic into the module. Default: true. */
  optimizeCircuit?: boolean | undefined;
}

export interface WitnessOptions {
  signal?: AbortSignal | undefined;
  /** Takes values of the field's order or more modulo that, instead of refusing them. */
  reduce?: boolean | undefined;
  onLog?: OnLog | undefined;
}

/** Compiles circom's witness module while its worker starts. */
export async function openCircuit(
  source: unknown,
  assets: Pick<Assets, "worker">,
  options: CircuitOptions,
): Promise<Circuit> {
  checkHost();
  const connect = channelOpener(assets, options);
  return withController([options.signal], async (controller) => {
    const { signal } = controller;
    const connecting = connect(signal);
    try {
      const loading = loadWitnessModule(source, options.optimizeCircuit ?? true, signal);
      const [code, channel] = await Promise.all([loading, connecting]);
      const shape = await instantiate(channel, code, signal);
      return new Circuit(code, shape, channel, connect, options.onLog ?? ((line) => console.log(line)));
    } catch (error) {
      controller.abort(error);
      connecting.then((channel) => channel.crew.end(error), ignore);
      throw error;
    }
  });
}

/** Computes witnesses, one after another, on an instance that it keeps. */
export class Circuit {
  readonly prime: bigint;
  readonly witnessSize: number;
  /** How many values of a witness, after the constant 1, are outputs and inputs of the main component. */
  readonly mostPublic: number;
  readonly kind: WitnessModule["kind"];
  /** Why the module runs as given, if it does. */
  readonly notes: readonly string[];
  #code: WitnessModule;
  #shape: Shape;
  #signals: Signals;
  #channel: Channel;
  #connect: OpenChannel;
  #onLog: OnLog;
  #disposal = new AbortController();
  #lastRun: Promise<unknown> = Promise.resolve();

  constructor(code: WitnessModule, shape: Shape, channel: Channel, connect: OpenChannel, onLog: OnLog) {
    this.prime = shape.prime;
    this.witnessSize = shape.witnessSize;
    this.mostPublic = shape.mostPublic;
    this.kind = code.kind;
    this.notes = code.notes;
    this.#code = code;
    this.#shape = shape;
    this.#signals = new Signals(shape.inputSize);
    this.#channel = channel;
    this.#connect = connect;
    this.#onLog = onLog;
  }

  /** Resolves to scalars of 32 little-endian bytes, which the caller wipes. An abort ends the worker. */
  witness(
    input: CapturedInput,
    { signal, reduce = false, onLog = this.#onLog }: WitnessOptions = {},
  ): Promise<Bytes> {
    return withController([signal, this.#disposal.signal], (controller) => {
      if (!reduce) checkBelow(input, this.prime);
      const earlier = this.#lastRun;
      const run = abortable(earlier, controller.signal).then(() => this.#run(input, onLog, controller));
      // Resolves to nothing, so as not to hold on to a witness.
      this.#lastRun = Promise.allSettled([earlier, run]).then(ignore);
      return run;
    });
  }

  memoryUsed(): number {
    return this.#channel.crew.signal.aborted ? 0 : this.#channel.memoryUsed;
  }

  async dispose(): Promise<void> {
    this.#disposal.abort(new MsmError("DISPOSED", "The prover has been disposed of. Create a new one."));
    await this.#lastRun;
    await this.#channel.crew.end(this.#disposal.signal.reason);
  }

  async #run(signals: CapturedInput, onLog: OnLog, controller: AbortController): Promise<Bytes> {
    const { signal } = controller;
    if (this.#channel.crew.signal.aborted) await this.#restart(signal);
    const inputs = await this.#signals.check(signals, (keys) => this.#sizesOf(keys, signal));
    this.#channel.onLog = joinLines(this.#code.logsPieces, (line) => {
      try {
        onLog(line);
      } catch (error) {
        controller.abort(error);
      }
    });
    const witness = await this.#compute(inputs, encode(signals, this.prime), signal);
    if (hasNotRun(this.#shape, witness)) {
      throw badFile(
        "The circuit has no input values, and before 2.1.6 circom does not run it then. Compile it anew",
      );
    }
    return witness;
  }

  async #restart(signal: AbortSignal): Promise<void> {
    this.#channel = await this.#connect(signal);
    await instantiate(this.#channel, this.#code, signal);
  }

  #sizesOf(keys: Key[], signal: AbortSignal): Promise<number[]> | number[] {
    return this.#code.tellsSizes
      ? this.#channel.ask("sizesOf", [keys], signal)
      : sizesByPosition(this.#shape, keys);
  }

  async #compute(inputs: Assignment[], values: Uint32Array, signal: AbortSignal): Promise<Bytes> {
    try {
      const outcome = await this.#channel.ask("run", [inputs, values], signal);
      if ("text" in outcome) throw explain(outcome);
      return new Uint8Array(outcome.buffer);
    } finally {
      // Unless they have moved to the worker, which wipes them.
      if (values.length > 0) values.fill(0);
    }
  }
}

/** Closes the channel if it fails. */
async function instantiate(
  channel: Channel,
  { module, blank }: WitnessModule,
  signal: AbortSignal,
): Promise<Shape> {
  try {
    return await channel.ask("open", [module, blank], signal);
  } catch (thrown) {
    void channel.crew.end(thrown);
    if (signal.aborted || !isRefusal(thrown)) throw thrown;
    if (/^RangeError|out of memory/i.test(thrown.message)) throw noMemory(thrown.message);
    throw badFile(`The circuit did not start (${thrown.message})`);
  }
}

function joinLines(comesInPieces: boolean, onLog: OnLog): (piece: string) => void {
  if (!comesInPieces) return onLog;
  const pieces: string[] = [];
  return (piece) => (piece === "\n" ? onLog(pieces.splice(0).join(" ")) : pieces.push(piece));
}

function explain({ code, text }: Halt): MsmError {
  const said = text.trim().replaceAll("\n", "; ");
  const isShortOfMemory = code === NO_MEMORY || /^RangeError: .*(alloc|memory)/i.test(said);
  if (isShortOfMemory) return noMemory(said || "it could not grow");
  const what = code === ASSERTION_FAILED ? "fails an assertion of the circuit" : "stops the circuit";
  return badInput(`The input ${what}: ${said || `error ${code}`}.`);
}

function noMemory(cause: string): MsmError {
  return new MsmError("OUT_OF_MEMORY", `The platform refused the circuit's memory (${cause}).`);
}

/** Before 2.1.6, a circuit whose only inputs are empty arrays waits for them, and its signals stay zero. */
function hasNotRun({ inputSize, version: [minor, patch] }: Shape, witness: Bytes): boolean {
  if (inputSize > 0 || minor > 1 || (minor === 1 && patch >= 6)) return false;
  return witness.length > SCALAR_BYTES && witness.subarray(SCALAR_BYTES).every((byte) => byte === 0);
}
