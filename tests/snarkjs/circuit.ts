// A small circuit and its keys, made without circom: each wire is the square of the one before, plus one.

import * as snarkjs from "snarkjs";
import { container, le, orderOf, range, scalarField, u32, wtns } from "../files/samples.ts";

export const PROTOCOLS = { groth16: snarkjs.groth16, plonk: snarkjs.plonk, fflonk: snarkjs.fflonk };

const CONSTRAINTS = 3;

const inMemory = () => ({ type: "mem" });

function linearCombination(...terms) {
  return [u32(terms.length), ...terms.flatMap(([wire, coefficient]) => [u32(wire), le(coefficient, 32)])];
}

/** Wire 0 is the constant 1, wire 1 the public output, and wire 2 the private input. */
export function circuit(curve) {
  const order = orderOf(curve);
  const wires = CONSTRAINTS + 2;
  const chain = [...range(CONSTRAINTS, 2), 1];
  const witness = [1n, 0n, order / 3n];
  const constraints = range(CONSTRAINTS).flatMap((i) => {
    const [from, to] = [chain[i], chain[i + 1]];
    witness[to] = (witness[from] ** 2n + 1n) % order;
    const factor = linearCombination([from, 1]);
    return [...factor, ...factor, ...linearCombination([0, order - 1n], [to, 1])];
  });
  const [outputs, publicInputs, privateInputs] = [u32(1), u32(0), u32(1)];
  const r1cs = container("r1cs", [
    [
      1,
      ...scalarField(order),
      u32(wires),
      outputs,
      publicInputs,
      privateInputs,
      le(wires, 8),
      u32(CONSTRAINTS),
    ],
    [2, ...constraints],
    [3, ...range(wires).map((wire) => le(wire, 8))],
  ]);
  return { r1cs: new Uint8Array(r1cs), witness: new Uint8Array(wtns(order, witness)), output: witness[1] };
}

/** A ceremony of one contribution, prepared for making keys. */
export async function ceremony(curve, power) {
  const [empty, contributed, prepared] = [inMemory(), inMemory(), inMemory()];
  await snarkjs.powersOfTau.newAccumulator(await snarkjs.curves.getCurveFromName(curve), power, empty);
  await snarkjs.powersOfTau.contribute(empty, contributed, "test", "not a secret");
  await snarkjs.powersOfTau.preparePhase2(contributed, prepared);
  return prepared.data;
}

export async function makeKey(protocol, r1cs, ptau) {
  const key = inMemory();
  const setup = protocol === "groth16" ? snarkjs.zKey.newZKey : PROTOCOLS[protocol].setup;
  await setup(r1cs, ptau, key);
  return key.data;
}

export async function verify(zkey, { proof, publicSignals }) {
  return PROTOCOLS[proof.protocol].verify(
    await snarkjs.zKey.exportVerificationKey(zkey),
    publicSignals,
    proof,
  );
}

/** Ends the workers that snarkjs keeps. */
export function terminateSnarkjs() {
  return Promise.all([globalThis.curve_bn128?.terminate(), globalThis.curve_bls12381?.terminate()]);
}
