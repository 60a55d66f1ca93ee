// KZG: commits to a polynomial, opens it at a point, and verifies the opening.
//   node examples/polynomial-commitment.mjs 16
import { randomBytes } from "node:crypto";
import { createEngine } from "msm-wasm/bn254";

const length = 2 ** Number(process.argv[2] ?? 10);
const engine = await createEngine();
const { fr, g1, g2 } = engine;
const random = () => BigInt(`0x${randomBytes(64).toString("hex")}`) % fr.order;
const lists = { format: "bigint" };

// A real setup comes from a ceremony, so that nobody knows tau. `readPtau` reads one.
const tau = random();
const G = { x: 1n, y: 2n };
const H = {
  x: {
    c0: 10857046999023057135944570762232829481370756359578518086990519993285655852781n,
    c1: 11559732032986387107991004021392285783925812861821192530917403151452391805634n,
  },
  y: {
    c0: 8495653923123431417604973247489272438418190587263600148770280649306958101930n,
    c1: 4082367875863433681332203403145435568316851327593401208105741076214120093531n,
  },
};
const powers = await g1.multiples(G, await fr.powers(tau, length), { ...lists, output: "gnark" });
const setup = await g1.loadBases(powers, { format: "gnark", output: "bigint" });
const [tauH] = await g2.multiples(H, [tau], lists);

// The prover. The coefficients and the quotient never leave wasm.
const polynomial = await fr.vector(randomBytes(32 * length), { reduce: true });
const commitment = await setup.msm(polynomial);
const z = random();
const value = await polynomial.evaluate(z);
const opening = await setup.msm(await polynomial.divideAt(z), { offset: 0 });

// The verifier: e(commitment - claimed G + z opening, H) = e(opening, tau H).
async function verify(claimed) {
  const left = await g1.msm([commitment, G, opening], [1n, fr.order - claimed, z], lists);
  const [negated] = await g1.scale([opening], fr.order - 1n, lists);
  return engine.pairingCheck([left, negated], [H, tauH], lists);
}
console.log({ rightValue: await verify(value), wrongValue: await verify(value + 1n) });
await engine.dispose();
