export { type ErrorCode, MsmError } from "../errors.ts";
export type { SnarkjsFile } from "../types.ts";
export { parseInput } from "../witness/json.ts";
export { optimizeCircuit } from "../witness/optimize-circuit.ts";
export { packKey } from "./pack.ts";
export { createProver } from "./prover.ts";
export { type Groth16Options, groth16 } from "./snarkjs.ts";
export type * from "./types.ts";
export { createVerifier } from "./verifier.ts";
