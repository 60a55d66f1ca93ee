/**
 * The bundle of `msm-wasm/groth16` is built from this file, and the root entry imports that bundle. So an app
 * that uses both entries has one copy of the code, and one kept prover.
 */
import { groth16 } from "../groth16/snarkjs.ts";
import { circuits } from "./kept-circuit.ts";
import { exportVerificationKey } from "./verification-key.ts";
import { calculate, exportJson } from "./wtns.ts";

export * from "../groth16/index.ts";

/** For the root entry alone. */
export const standIn = {
  prove: (...args: Parameters<typeof groth16.prove>) => groth16.prove(...args),
  fullProve: (...args: Parameters<typeof groth16.fullProve>) => groth16.fullProve(...args),
  verify: (...args: Parameters<typeof groth16.verify>) => groth16.verify(...args),
  exportSolidityCallData: (proof: unknown, signals: unknown) =>
    groth16.exportSolidityCallData(proof, signals),
  calculate,
  exportJson,
  exportVerificationKey,
  async release(): Promise<void> {
    await Promise.all([groth16.release(), circuits.release()]);
  },
};

export type Calls = typeof standIn;
