import { countMainSignals } from "./layout.ts";
import { type Range, snapshot } from "./snapshot.ts";

/** A value takes 32 bytes here, whatever the circuit's field. */
const WORDS = 8;
const GAP_BYTES = 8;
const TABLE_BYTES = 4096;

/** The high and low words of the hash of an input's name. */
export type Key = [number, number];

export interface Shape {
  prime: bigint;
  witnessSize: number;
  inputSize: number;
  /** The values of a witness that are outputs and inputs of the main component. */
  mostPublic: number;
  /** The minor and patch numbers, which the first versions do not tell. */
  version: [number, number];
  /** The start of the table of inputs. The first versions tell their inputs' sizes nowhere else. */
  table: Uint32Array;
}

/** An input's key, and how many values it gets. */
export type Assignment = [Key, number];

/** Why a run stopped: one of circom's codes, if it was no trap, and what the circuit or the trap said. */
export interface Halt {
  code?: number | undefined;
  text: string;
}

/** What circom 2 exports. Values pass through one buffer, lowest word first. */
interface Exports {
  memory: WebAssembly.Memory;
  getMinorVersion?(): number;
  getPatchVersion?(): number;
  getSharedRWMemoryStart(): number;
  getFieldNumLen32(): number;
  getRawPrime(): void;
  getInputSize(): number;
  getInputSignalSize(...key: Key): number;
  getWitnessSize(): number;
  getWitness(index: number): void;
  getMessageChar(): number;
  init(sanityCheck: number): void;
  /** The last input runs the circuit. */
  setInputSignal(...position: [...Key, number]): void;
}

/** One instance of a witness module. It is in every `worker.js`, so it does only what must be done there. */
export class Runner {
  #wasm!: Exports;
  #restore!: () => void;
  #log: (piece: string) => void;
  #halt: Halt = { text: "" };

  /** `log` gets each argument of the circuit's `log()`. From circom 2.0.7, a newline ends each call. */
  constructor(log: (piece: string) => void) {
    this.#log = log;
  }

  async open(module: WebAssembly.Module, blank?: Range): Promise<Shape> {
    const runtime = {
      exceptionHandler: (code: number): never => {
        this.#halt.code = code;
        throw this.#readText();
      },
      printErrorMessage: (): void => {
        this.#halt.text += `${this.#readText()}\n`;
      },
      writeBufferMessage: (): void => this.#log(this.#readText()),
      showSharedRWMemory: (): void => this.#log(String(this.#readValue())),
      printDebug: (): void => {},
    };
    const wasm = (await WebAssembly.instantiate(module, { runtime })).exports as unknown as Exports;
    this.#wasm = wasm;
    this.#restore = snapshot(wasm.memory, blank);
    wasm.getRawPrime();
    const { buffer, byteOffset, byteLength } = this.#buffer();
    const prime = this.#readValue();
    const table = new Uint32Array(buffer, byteOffset + byteLength + GAP_BYTES);
    const sizes = { witnessSize: wasm.getWitnessSize(), inputSize: wasm.getInputSize() };
    return {
      prime,
      ...sizes,
      mostPublic: countMainSignals(table, "getInputSignalSize" in wasm ? 4 : 3, sizes),
      version: [wasm.getMinorVersion?.() ?? 0, wasm.getPatchVersion?.() ?? 0],
      table: table.slice(0, TABLE_BYTES / 4),
    };
  }

  sizesOf(keys: Key[]): number[] {
    return keys.map((key) => this.#wasm.getInputSignalSize(...key));
  }

  /** `values` holds those of each input in turn. Call `wipe` afterwards. */
  run(inputs: Assignment[], values: Uint32Array): Uint32Array<ArrayBuffer> | Halt {
    this.#halt = { text: "" };
    try {
      this.#assign(inputs, values);
      return this.#readWitness();
    } catch (thrown) {
      return { ...this.#halt, text: this.#halt.text || String(thrown) };
    } finally {
      values.fill(0);
    }
  }

  /** Leaves the memory as it was before the first run, however the last one ended. */
  wipe(): void {
    this.#restore();
  }

  memoryUsed(): number {
    return this.#wasm.memory.buffer.byteLength;
  }

  #assign(inputs: Assignment[], values: Uint32Array): void {
    const wasm = this.#wasm;
    wasm.init(0);
    const buffer = this.#buffer();
    let at = 0;
    for (const [[high, low], count] of inputs) {
      for (let index = 0; index < count; index++, at += WORDS) {
        for (let word = 0; word < buffer.length; word++) buffer[word] = values[at + word];
        wasm.setInputSignal(high, low, index);
      }
    }
  }

  #readWitness(): Uint32Array<ArrayBuffer> {
    const { getWitness, getWitnessSize } = this.#wasm;
    const witness = new Uint32Array(getWitnessSize() * WORDS);
    const buffer = this.#buffer();
    for (let index = 0, at = 0; at < witness.length; index++, at += WORDS) {
      getWitness(index);
      for (let word = 0; word < buffer.length; word++) witness[at + word] = buffer[word];
    }
    return witness;
  }

  /** Valid until the memory grows, which only running the circuit makes it do. */
  #buffer(): Uint32Array {
    const wasm = this.#wasm;
    return new Uint32Array(wasm.memory.buffer, wasm.getSharedRWMemoryStart(), wasm.getFieldNumLen32());
  }

  #readValue(): bigint {
    return this.#buffer().reduceRight((value, word) => (value << 32n) | BigInt(word), 0n);
  }

  #readText(): string {
    const bytes = [];
    for (let byte = this.#wasm.getMessageChar(); byte; byte = this.#wasm.getMessageChar()) bytes.push(byte);
    return new TextDecoder().decode(Uint8Array.from(bytes));
  }
}
