/**
 * Small circuits of our own, and what circom and snarkjs made from them. make.ts writes built/ again.
 *
 *   const { wasm, zkey, wtns, input, publicSignals, verificationKey } = circuit("chain", "bls12-381");
 */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const BOTH = ["bn254", "bls12-381"];
const chain = { source: "chain", input: { salt: "5", secret: ["1", "20", "300"] } };
const checked = { source: "checked", input: { a: "3", square: "9" } };
const echo = {
  input: {
    one: "1",
    row: ["2", "3", "4"],
    grid: [
      ["5", "6"],
      ["7", "8"],
    ],
  },
};
const point = (x, y) => ({ x, y });

/** The oldest circom on npm, and one after each change to the module's interface. By version of circom2. */
export const OLD_COMPILERS = {
  "2.0.3": "0.2.0",
  "2.0.6": "0.2.5",
  "2.0.8": "0.2.6",
  "2.1.4": "0.2.13",
  "2.1.9": "0.2.19",
};

/** With `power`, there is a key, from a ptau of that power and with a contribution. `input` satisfies the circuit. */
export const RECIPES = {
  /** The smallest. Its public signals are 33 and 3. */
  product: { input: { a: "3", b: "11" }, curves: BOTH, power: 7 },
  /** A domain of 64, at which roots of unity from different generators differ. Its ptau fits exactly. */
  chain: { ...chain, curves: BOTH, power: 6 },
  "chain-larger-ptau": { ...chain, curves: BOTH, power: 7 },
  /** The same circuit with a longer witness. */
  "chain-O1": { ...chain, optimization: 1, power: 7 },
  "all-private": { input: { a: "3", b: "11" }, power: 7 },
  "all-public": { input: { root: "3", square: "9" }, power: 7 },
  unconstrained: { input: { a: "3", b: "11" }, power: 7 },
  /** Logs two lines. Fails if `a` is 0, or `square` is not its square. */
  checked: { ...checked, power: 7 },
  echo: { ...echo, curves: BOTH },
  "echo-2.0.3": { ...echo, source: "echo", compiler: "2.0.3" },
  "echo-2.0.6": { ...echo, source: "echo", compiler: "2.0.6" },
  buses: {
    input: {
      origin: point(1, 2),
      segment: { ends: [point(3, 4), point(5, 6)], isOpen: 1, weights: [7, 8] },
      corners: [
        [point(9, 10), point(11, 12)],
        [point(13, 14), point(15, 16)],
      ],
      scale: 17,
    },
  },
  tables: { input: { index: "45" } },
  chatty: { input: { a: "4" } },
  /** Runs for ever with `turns` of 2^60, and takes 80 KB for each level of `depth`. */
  greedy: { input: { turns: "3", depth: "2" } },
  "no-input": { input: {} },
  "empty-input": { input: { terms: [] } },
  "no-input-2.0.3": { source: "no-input", input: {}, compiler: "2.0.3" },
  "empty-input-2.1.4": { source: "empty-input", input: { terms: [] }, compiler: "2.1.4" },
  ...Object.fromEntries(
    Object.keys(OLD_COMPILERS).map((compiler) => [`checked-${compiler}`, { ...checked, compiler }]),
  ),
};

/**
 * `wasm`, `zkey`, `vkey` and `wtns` are paths. `wtns` is what circom's own generator makes of `input`, and
 * `witness` is its values.
 */
export function circuit(name, curve = "bn254") {
  const path = (extension) => fileURLToPath(new URL(`built/${name}.${curve}.${extension}`, import.meta.url));
  return {
    input: structuredClone(RECIPES[name].input),
    wasm: path("wasm"),
    zkey: path("zkey"),
    vkey: path("vkey.json"),
    wtns: path("wtns"),
    get verificationKey() {
      return JSON.parse(readFileSync(this.vkey, "utf8"));
    },
    get witness() {
      return valuesOf(readFileSync(this.wtns).subarray(WTNS_HEADER_BYTES));
    },
    get publicSignals() {
      return this.witness.slice(1, 1 + this.verificationKey.nPublic).map(String);
    },
  };
}

const WTNS_HEADER_BYTES = 76;

/** Scalars of 32 little-endian bytes, as bigints. */
export function valuesOf(scalars) {
  return Array.from({ length: scalars.length / 32 }, (_, i) =>
    BigInt(
      `0x${Buffer.from(scalars.subarray(32 * i, 32 * i + 32))
        .reverse()
        .toString("hex")}`,
    ),
  );
}
