import type { Command } from "commander";
import { bytesOf } from "../../source/file.ts";
import { areEqual } from "../../util/bytes.ts";
import { optimizeCircuit } from "../../witness/optimize-circuit.ts";
import { inFile } from "../failure.ts";
import { defineCommand, type EngineFlags, option, outputPath } from "../flags.ts";
import { openInput } from "../input.ts";
import { remark } from "../print.ts";
import { prepareProduct } from "../product.ts";

export function optimizeCommand(): Command {
  const out = option("-o, --out <file>", "module to write; - is standard output", outputPath);
  return defineCommand(
    "optimize",
    "put faster field arithmetic into circom's witness module",
    [out.makeOptionMandatory()],
    ["circuit.wasm --out fast.wasm"],
  )
    .argument("<circuit>", "the .wasm file that circom wrote, gzipped or not")
    .action(optimize);
}

async function optimize(path: string, flags: EngineFlags & { out: string }): Promise<void> {
  const write = await prepareProduct("a WebAssembly module", flags, [path]);
  const { name, content } = await openInput(path);
  const module = await inFile(name, () => optimizeCircuit(content));
  const optimized = !areEqual(module, await bytesOf(content));
  await write([module], { optimized });
  if (!optimized)
    remark("note: the module is unchanged, because it is optimized already or of no known version");
}
