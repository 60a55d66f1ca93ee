/** A key for the circuit of examples/bellman, in seconds: from a known trapdoor, as bellman's setup takes minutes. */
import type { PairingEngine } from "msm-wasm";
import { type Bytes, concat } from "../js/util/bytes.ts";
import { CURVE_ENTRIES } from "./curve-entries.ts";
import { power, rootOfUnity } from "./modular.ts";

const [TAU, ALPHA, BETA, GAMMA, DELTA] = [3n, 5n, 7n, 11n, 13n].map((base) => base ** 67n);

const GENERATORS = {
  g1: "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
  g2:
    "93e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e" +
    "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
};

/** What `Parameters::read` takes, for squarings that fill `domain`: the constant one and the output each take a row. */
export async function squaringsKey(domain: number): Promise<Bytes> {
  await using engine = (await (await CURVE_ENTRIES["bls12-381"]()).createEngine()) as PairingEngine;
  const r = engine.fr.order;
  const over = (values: bigint[], divisor: bigint): bigint[] => {
    const inverse = power(divisor, r - 2n, r);
    return values.map((value) => (value * inverse) % r);
  };
  const powers = await (await engine.fr.powers(TAU % r, domain)).read({ output: "bigint" });
  const lagrange = await engine.fr.ntt(powers, { inverse: true, root: rootOfUnity(7n, domain, r) });
  // Private variable i is in A and B of row i, and in C of the row before.
  const [rows, [one, output]] = [lagrange.slice(0, -2), lagrange.slice(-2)];
  const mixed = rows.map((row, i) => (ALPHA + BETA) * row + (rows[i - 1] ?? 0n));
  const vanishing = power(TAU, BigInt(domain), r) - 1n;
  const quotient = powers.slice(0, -1).map((value) => value * vanishing);

  const points = (group: "g1" | "g2", scalars: bigint[]): Promise<Bytes> =>
    engine[group].multiples(Buffer.from(GENERATORS[group], "hex"), scalars, {
      format: "zcash-compressed",
      output: "zcash",
      reduce: true,
    });
  async function list(group: "g1" | "g2", scalars: bigint[]): Promise<Bytes> {
    const count = Buffer.alloc(4);
    count.writeUint32BE(scalars.length);
    return concat([count, await points(group, scalars)]);
  }
  return concat([
    await points("g1", [ALPHA, BETA]),
    await points("g2", [BETA, GAMMA]),
    await points("g1", [DELTA]),
    await points("g2", [DELTA]),
    await list("g1", over([BETA * one, BETA * output + rows[rows.length - 1]], GAMMA)),
    await list("g1", over(quotient, DELTA)),
    await list("g1", over(mixed, DELTA)),
    await list("g1", [one, output, ...rows]),
    await list("g1", rows),
    await list("g2", rows),
  ]);
}
