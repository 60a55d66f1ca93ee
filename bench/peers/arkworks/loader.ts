interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  load(nameLength: number): void;
  msm(): number;
}

/**
 * Gives `points` (format `"arkworks"`, no count) to a new instance of arkworks in wasm. The function returned takes
 * little-endian scalars, one for each point, and blocks its thread until it has their sum, in the same format.
 */
export async function loadArkworks(
  module: WebAssembly.Module,
  curve: string,
  group: string,
  points: Uint8Array,
): Promise<(scalars: Uint8Array) => Uint8Array> {
  const wasm = (await WebAssembly.instantiate(module)).exports as unknown as Exports;
  const buffer = (length: number): Uint8Array => {
    const address = wasm.buffer(length) >>> 0;
    return new Uint8Array(wasm.memory.buffer, address, length);
  };

  const name = new TextEncoder().encode(`${curve}/${group}`);
  const input = buffer(name.length + points.length);
  input.set(name);
  input.set(points, name.length);
  wasm.load(name.length);

  return (scalars) => {
    buffer(scalars.length).set(scalars);
    return buffer(wasm.msm()).slice();
  };
}
