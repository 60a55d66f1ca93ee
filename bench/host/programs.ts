import type { Program } from "../scenario/host.ts";
import { memoize } from "../scenario/memoize.ts";
import { Unavailable } from "../scenario/results.ts";
import {
  buildArkworksWasm,
  buildField,
  buildGnark,
  buildNativePeers,
  buildOptimisedRustExample,
  buildPage,
  buildRustExample,
  buildRustGroth16,
} from "./builds.ts";
import { buildFfPeers, buildProver } from "./ff-builds.ts";

const BUILDERS: Record<Program, () => Promise<string>> = {
  "arkworks-wasm": buildArkworksWasm,
  "native-peers": buildNativePeers,
  gnark: buildGnark,
  page: buildPage,
  "field-simd": () => buildField("simd"),
  "field-fma": () => buildField("fma"),
  "rust-example": buildRustExample,
  "rust-example-O3": buildOptimisedRustExample,
  "rust-groth16": buildRustGroth16,
  "ff-peers": buildFfPeers,
  "halo2-stock": () => buildProver("halo2", "prover"),
  "halo2-adopted": () => buildProver("halo2", "adopted"),
  "bellman-stock": () => buildProver("bellman", "prover"),
  "bellman-adopted": () => buildProver("bellman", "adopted"),
};

/** The program's path. It is built once, and a failure is kept for each row that needs it. */
export const built = memoize((program: Program) =>
  BUILDERS[program]().catch((error) => {
    console.error(error.message);
    throw error instanceof Unavailable ? error : new Error(`${program} did not build`);
  }),
);
