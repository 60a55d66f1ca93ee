/** This checkout's build, or the packed one that `--against` names. */
export type Package = "ours" | "packed";

/** An entry of the packed build, where the host has unpacked it. */
export function packedEntry<Entry>(name: string): Promise<Entry> {
  const path = globalThis.location
    ? `/packed/dist/browser/${name}.js`
    : `../../build/bench/packed/dist/node/${name}.js`;
  return import(path);
}

type Groth16Entry = typeof import("msm-wasm/groth16");

export const groth16Of = (build: Package): Promise<Groth16Entry> =>
  build === "ours" ? import("msm-wasm/groth16") : packedEntry<Groth16Entry>("groth16");
