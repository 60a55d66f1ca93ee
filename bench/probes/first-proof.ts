import "msm-wasm/groth16";
import { ourProver } from "../scenario/provers.ts";
import { firstAndWarm, timed } from "../scenario/race.ts";
import { type Proved, statementOf } from "../scenario/statements.ts";

/** Starts a prover with default options. The caller checks the proofs, since snarkjs would compile beside them here. */
export default async function firstProof(id: "semaphore" | number) {
  const statement = await statementOf(id);
  const start = performance.now();
  const { prover, prove } = await ourProver(statement);
  const load = performance.now() - start;
  const proofs: Proved[] = [];
  const times = await firstAndWarm(() => timed(prove, (proved) => proofs.push(proved)));
  await prover.dispose();
  return { load, ...times, proofs };
}
