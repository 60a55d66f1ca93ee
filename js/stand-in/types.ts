/** The names of `@types/snarkjs`, which the declarations of SDKs import. */
import type { NumericString } from "../groth16/types.ts";

export type {
  CircuitSignals,
  Groth16Proof,
  NumericString,
  PublicSignals,
  SignalValueType,
} from "../groth16/types.ts";

export type ZKArtifact = string | Uint8Array;

interface Labels {
  protocol: string;
  curve: string;
}
type Points<Name extends string> = Record<Name, NumericString[]>;
type Values<Name extends string> = Record<Name, NumericString>;

export interface PlonkProof
  extends Labels,
    Points<"A" | "B" | "C" | "Z" | `T${1 | 2 | 3}` | "Wxi" | "Wxiw">,
    Values<`eval_${"a" | "b" | "c" | "s1" | "s2" | "zw"}`> {}

export interface FflonkProof extends Labels {
  polynomials: Points<`${"C" | "W"}${1 | 2}`>;
  evaluations: Values<
    `q${"l" | "r" | "m" | "o" | "c"}` | `s${1 | 2 | 3}` | "a" | "b" | "c" | "z" | "zw" | "t1w" | "t2w" | "inv"
  >;
}

export interface R1CSInfoType
  extends Record<
      "n8" | "nVars" | "nConstraints" | "nPrvInputs" | "nPubInputs" | "nLabels" | "nOutputs",
      number
    >,
    Record<"curve" | "F" | "constraints" | "customGates" | "customGatesUses", unknown> {
  useCustomGates: boolean;
  prime: bigint;
}
