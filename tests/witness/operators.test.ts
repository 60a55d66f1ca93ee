// Calls each function of our runtime beside circom's own, on values in every form and at every address.
import { describe, expect, test } from "vitest";
import { optimize } from "../../js/witness/optimize.ts";
import { OLD_COMPILERS } from "../circuits/index.ts";
import { full } from "../support/environment.ts";
import { anyNumber, edgesOf, seeded } from "./numbers.ts";
import { ORDERS } from "./support.ts";
import { edited } from "./wat.ts";

const BINARY = "add sub mul div idiv mod pow shl shr band bor bxor eq neq lt leq gt geq land lor".split(" ");
const UNARY = ["copy", "neg", "bnot", "lnot"];
/** These take no place for a result. */
const QUERIES = ["toInt", "isTrue", "eqR", "toLongNormal"];
const OPERATORS = [...BINARY, ...UNARY, ...QUERIES];

const [LONG, MONTGOMERY] = [0x80, 0x40];
const VALUE_BYTES = 40;
/** Well inside the circuit's stack, and aligned as badly as signals are. */
const FIRST_SLOT = 100_004;
/** The slots of the result and the operands. */
const APART = [0, 1, 2];
const TOGETHER = [
  [0, 1, 1],
  [1, 1, 2],
  [2, 1, 2],
  [1, 1, 1],
];

/** Writes and reads values by circom's layout, with BigInt alone. */
function layout(prime) {
  const toMontgomery = (number) => (number << 256n) % prime;
  let rInverse = 1n;
  for (let i = 0; i < 256; i++) rInverse = (rInverse + (rInverse & 1n) * prime) >> 1n;
  const encode = (short, flags, long) => {
    const bytes = Buffer.from(`${long.toString(16).padStart(64, "0")}${"00".repeat(8)}`, "hex").reverse();
    bytes.writeInt32LE(short);
    bytes[7] = flags;
    return bytes;
  };
  return {
    /** What a form leaves unused is filled with something else. */
    formsOf(number) {
      const signed = Number(number > prime / 2n ? number - prime : number);
      const long = [encode(77, LONG, number), encode(-5, LONG | MONTGOMERY, toMontgomery(number))];
      if (signed !== (signed | 0)) return long;
      return [...long, encode(signed, 0, 2n ** 256n - 3n), encode(signed, MONTGOMERY, toMontgomery(number))];
    },
    numberOf(bytes) {
      const long = BigInt(`0x${Buffer.from(bytes.subarray(8)).reverse().toString("hex")}`);
      if (bytes[7] && long >= prime) return "unreduced";
      if (bytes[7] & LONG) return bytes[7] & MONTGOMERY ? (long * rInverse) % prime : long;
      const number = (BigInt(bytes.readInt32LE()) + prime) % prime;
      return bytes[7] & MONTGOMERY && long !== toMontgomery(number) ? "stale" : number;
    },
  };
}

/** Returns a function that throws unless an operator does the same in both runtimes. */
async function compareRuntimes(name, curve) {
  const exported = [...OPERATORS, "copyn"].map((name) => `(export "${name}" (func $Fr_${name}))`);
  const original = edited(name, '(export "memory"', `${exported.join("").replaceAll("$", "$$$$")}$&`, curve);
  const runtime = new Proxy({}, { get: () => () => {} });
  const { numberOf } = layout(ORDERS[curve]);
  const [theirs, ours] = [original, await optimize(original, new AbortController().signal)].map((bytes) => {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { runtime });
    const memory = Buffer.from(exports.memory.buffer);
    const fresh = Buffer.from(memory.subarray(0, 2048));
    const addresses = APART.map((slot) => FIRST_SLOT + slot * VALUE_BYTES);
    return (operator, places, values) => {
      // A shift can change the form of a constant, on which the next one depends if it overwrites its operand.
      if (places[0] === places[1]) memory.set(fresh);
      for (const [slot, value] of values.entries()) memory.set(value, addresses[slot]);
      const args = places.map((slot) => addresses[slot]);
      if (operator === "copyn") args[2] = 2;
      try {
        const answer = exports[operator](...args.slice(QUERIES.includes(operator) ? 1 : 0));
        const after = addresses.map((address) => memory.subarray(address, address + VALUE_BYTES));
        const form = operator === "toLongNormal" ? after[1].toString("hex", 4) : "";
        return `${answer} ${form} ${after.map(numberOf)}`;
      } catch (trap) {
        return String(trap);
      }
    };
  });
  return (operator, places, values) => {
    const [expected, found] = [theirs, ours].map((run) => run(operator, places, values));
    if (found === expected) return found;
    const operands = values.map((value) => value.toString("hex"));
    expect.fail(`${operator} at ${places} on ${operands} gave\n${found}, and circom's\n${expected}`);
  };
}

describe.each([
  ["product", "bn254"],
  ["product", "bls12-381"],
  ...Object.keys(OLD_COMPILERS).map((version) => [`checked-${version}`, "bn254"]),
])("the runtime of %s on %s", async (name, curve) => {
  const prime = ORDERS[curve];
  const { formsOf } = layout(prime);
  const compare = await compareRuntimes(name, curve);
  const random = seeded(`${name} ${curve}`);
  const edges = edgesOf(prime).flatMap(formsOf);
  const isNewest = name === "product";
  const anyValue = () => random.pick(formsOf(anyNumber(random, prime)));

  test("gives circom's numbers at every edge, in every form", () => {
    for (const a of edges) {
      const partners =
        full && isNewest ? edges : Array.from({ length: isNewest ? 6 : 1 }, () => random.pick(edges));
      for (const b of partners)
        for (const operator of OPERATORS) compare(operator, APART, [anyValue(), a, b]);
    }
  });

  test("and where the result and operands share an address, in each combination", () => {
    for (const a of edges.filter(() => full || isNewest || random.below(4) === 0)) {
      for (const places of TOGETHER) {
        const values = [anyValue(), a, random.pick(edges)];
        for (const operator of OPERATORS) compare(operator, places, values);
      }
    }
  });

  test.runIf(isNewest)("and on random numbers of every length", () => {
    for (let round = 0; round < (full ? 20_000 : 500); round++) {
      const values = [anyValue(), anyValue(), anyValue()];
      for (const operator of OPERATORS) compare(operator, APART, values);
      for (const places of [
        [0, 1],
        [1, 0],
        [1, 1],
      ])
        compare("copyn", places, values);
    }
  });

  test.runIf(isNewest)("traps as circom's on a division by zero, however often, and then works on", () => {
    const [[zero], [large], [seven]] = [0n, 2n ** 200n, 7n].map(formsOf);
    for (let round = 0; round < 50; round++) {
      for (const operator of ["idiv", "mod"])
        expect(compare(operator, APART, [zero, large, zero])).toMatch(/by zero/);
    }
    expect(compare("mod", APART, [zero, large, seven])).toContain(` 4,${2n ** 200n},7`);
  });
});
