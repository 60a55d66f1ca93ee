export { type ErrorCode, MsmError } from "../errors.ts";
export { parseInput } from "../witness/json.ts";
export { optimizeCircuit } from "../witness/module.ts";
export { createProver } from "./prover.ts";
export { type Groth16Options, groth16, type SnarkjsFile } from "./snarkjs.ts";
export type * from "./types.ts";
