/** This checkout's build, or the packed one that `--against` names. */
export type Package = "ours" | "packed";

/** An entry of the packed build, where the host has unpacked it. */
export function packedEntry<Entry>(name: string): Promise<Entry> {
  const path = globalThis.location
    ? `/packed/dist/browser/${name}.js`
    : `../../build/bench/packed/dist/node/${name}.js`;
  return import(path);
}
