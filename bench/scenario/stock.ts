// Stock snarkjs, as a peer and as the judge of every proof.
import { type Trial, timed } from "./race.ts";
import type { Proved, Statement } from "./statements.ts";

export async function stockProver(statement: Statement): Promise<() => Promise<Proved>> {
  const { groth16 } = await import("snarkjs");
  return "witness" in statement
    ? () => groth16.prove(statement.zkey, statement.witness)
    : () => groth16.fullProve(statement.input, statement.circuit, statement.zkey);
}

export interface Judge {
  check(proved: Proved): Promise<void>;
  trial(prove: () => Promise<Proved>): Trial;
}

export async function judgeFor(zkey: Uint8Array | string): Promise<Judge> {
  const { groth16, zKey } = await import("snarkjs");
  const key = await zKey.exportVerificationKey(zkey);
  async function check({ proof, publicSignals }: Proved): Promise<void> {
    if (!(await groth16.verify(key, publicSignals, proof))) throw new Error("snarkjs rejects the proof");
  }
  return { check, trial: (prove) => () => timed(prove, check) };
}
