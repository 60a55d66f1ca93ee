// Runs in the engine under qemu. Compiles a module, and if asked, calls its functions until they are optimised.
import { readFileSync, readSync } from "node:fs";

const [path, warm] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(path));
if (warm) {
  const pointers = Array.from({ length: 8 }, (_, index) => 4096 * index);
  for (const kernel of Object.values(new WebAssembly.Instance(module).exports)) {
    console.error("NEXT FUNCTION");
    for (let call = 0; call < 1000; call++) /** @type {Function} */ (kernel)(...pointers);
  }
  console.error("ALL WARM");
  readSync(0, new Uint8Array(1));
}
