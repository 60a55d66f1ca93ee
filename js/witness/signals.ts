/** Checks an input against a circuit's signals. A module knows them only by their names' hashes. */
import type { Assignment, Key, Shape } from "../circom/runner.ts";
import { sum } from "../util/bytes.ts";
import { badInput, type Signal } from "./input.ts";

const FNV_OFFSET = 0xcbf29ce484222325n;
const FNV_PRIME = 0x100000001b3n;
const FIRST_TABLE = { entries: 256, entryWords: 3 };

/** Gives 0 for a key that the circuit lacks. */
export type SizesOf = (keys: Key[]) => Promise<number[]> | number[];

/** The 64-bit FNV-1a hash. */
export function keyOf(name: string): Key {
  let hash = FNV_OFFSET;
  for (let i = 0; i < name.length; i++) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(name.charCodeAt(i))) * FNV_PRIME);
  }
  return [Number(hash >> 32n), Number(BigInt.asUintN(32, hash))];
}

/** The first versions have no sizes, only a table of each input's hash and first position. */
export function sizesByPosition({ table, inputSize }: Shape, keys: Key[]): number[] {
  const { entries, entryWords } = FIRST_TABLE;
  const inputs = Array.from({ length: entries }, (_, i) => table.subarray(i * entryWords))
    .map(([low, high, position]) => ({ low, high, position }))
    .filter(({ position }) => position > 0)
    .sort((a, b) => a.position - b.position);
  return keys.map(([high, low]) => {
    const at = inputs.findIndex((input) => input.high === high && input.low === low);
    return at < 0 ? 0 : (inputs[at + 1]?.position ?? inputs[0].position + inputSize) - inputs[at].position;
  });
}

/** The inputs of one circuit, as far as they have been asked for. */
export class Signals {
  #inputSize: number;
  #known = new Map<string, Assignment>();

  constructor(inputSize: number) {
    this.#inputSize = inputSize;
  }

  /** The module checks next to nothing itself: it would let one signal's values stand in for another's. */
  async check(signals: readonly Signal[], sizesOf: SizesOf): Promise<Assignment[]> {
    const given = await this.#lookUp(signals, sizesOf);
    for (const [i, { name, values }] of signals.entries()) {
      const [, size] = given[i];
      if (values.length === size) continue;
      if (size === 0) throw badInput(`The input "${name}" is unknown to the circuit.`);
      throw badInput(`The input "${name}" has ${counted(values.length)}, and the circuit takes ${size}.`);
    }
    checkDisjoint(signals);
    const missing = this.#inputSize - sum(given.map(([, size]) => size));
    if (missing !== 0) {
      throw badInput(`The input is missing ${missing} of the circuit's ${counted(this.#inputSize)}.`);
    }
    return given;
  }

  async #lookUp(signals: readonly Signal[], sizesOf: SizesOf): Promise<Assignment[]> {
    const names = signals.map(({ name }) => name).filter((name) => !this.#known.has(name));
    const keys = names.map(keyOf);
    const sizes = keys.length > 0 ? await sizesOf(keys) : [];
    for (const [i, name] of names.entries()) if (sizes[i] > 0) this.#known.set(name, [keys[i], sizes[i]]);
    return signals.map(({ name }) => this.#known.get(name) ?? [keyOf(name), 0]);
  }
}

/** A bus can be given whole or by its fields, and a field in an object or with a dot. */
function checkDisjoint(signals: readonly Signal[]): void {
  const seen = new Set<string>();
  for (const name of signals.map((signal) => signal.name).sort()) {
    const wholes = [...name.matchAll(/[.[]|$/g)].map(({ index }) => name.slice(0, index));
    if (wholes.some((whole) => seen.has(whole))) throw badInput(`The input "${name}" is given twice.`);
    seen.add(name);
  }
}

function counted(values: number): string {
  return values === 1 ? "1 value" : `${values} values`;
}
