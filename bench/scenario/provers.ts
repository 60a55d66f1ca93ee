import type { ProverOptions } from "msm-wasm/groth16";
import { groth16Of, type Package } from "./packages.ts";
import { type Contender, warmUp } from "./race.ts";
import type { Proved, Statement } from "./statements.ts";
import type { Judge } from "./stock.ts";

/** Our prover with the statement's key loaded, and the call that proves it. */
export async function ourProver(statement: Statement, options?: ProverOptions, build: Package = "ours") {
  const { createProver } = await groth16Of(build);
  const prover = await createProver(statement.zkey, {
    ...options,
    ...("circuit" in statement && { circuit: statement.circuit }),
  });
  const prove = (): Promise<Proved> =>
    "witness" in statement ? prover.prove(statement.witness) : prover.fullProve(statement.input);
  return { prover, prove };
}

export function proving(
  statement: Statement,
  judge: Judge,
  options?: ProverOptions,
  build?: Package,
): Contender {
  return async (defer) => {
    const { prover, prove } = await ourProver(statement, options, build);
    defer(() => prover.dispose());
    const trial = judge.trial(prove);
    await warmUp(trial);
    return trial;
  };
}
