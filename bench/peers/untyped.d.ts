// The parts that the benchmark calls of two packages that have no declarations.

declare module "ffjavascript" {
  interface Group {
    multiExpAffine(bases: Uint8Array, scalars: Uint8Array): Promise<Uint8Array>;
    toAffine(point: Uint8Array): Uint8Array;
  }
  interface Field {
    fft(values: Uint8Array): Promise<Uint8Array>;
  }
  export function buildBn128(singleThread: boolean): Promise<{ G1: Group; G2: Group; Fr: Field }>;
  export const buildBls12381: typeof buildBn128;
}

declare module "snarkjs" {
  interface Proved {
    proof: object;
    publicSignals: string[];
  }
  export const groth16: {
    prove(zkey: Uint8Array, witness: Uint8Array): Promise<Proved>;
    fullProve(input: object, circuit: Uint8Array, zkey: Uint8Array): Promise<Proved>;
    verify(key: object, publicSignals: string[], proof: object): Promise<boolean>;
  };
  export const zKey: { exportVerificationKey(zkey: Uint8Array | string): Promise<object> };
  export const curves: { getCurveFromName(name: string): Promise<never> };
}
