/** Runs the Rust programs on ff and group. */

/** midnight-curves imports JavaScript's random generator, which nothing here calls. */
export async function exportsOf<Exports>(module: WebAssembly.Module): Promise<Exports> {
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] ??= {};
    imports[from][name] = () => {
      throw new Error(`The program called ${name}`);
    };
  }
  return (await WebAssembly.instantiate(module, imports)).exports as Exports;
}

/** The exports of examples/halo2 and examples/bellman. */
interface ProverExports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  prepare(): void;
  prove(): number;
  verify(): number;
}

export interface RustProver {
  prove(): Uint8Array;
  verify(proof: Uint8Array): boolean;
}

/** halo2 makes its own key. */
export async function startProver(module: WebAssembly.Module, key = new Uint8Array()): Promise<RustProver> {
  const wasm = await exportsOf<ProverExports>(module);
  function buffer(length: number): Uint8Array {
    const address = wasm.buffer(length) >>> 0;
    return new Uint8Array(wasm.memory.buffer, address, length);
  }
  buffer(key.length).set(key);
  wasm.prepare();
  return {
    prove: () => buffer(wasm.prove()).slice(),
    verify(proof) {
      buffer(proof.length).set(proof);
      return wasm.verify() === 1;
    },
  };
}
