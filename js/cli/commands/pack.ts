import type { Command } from "commander";
import { packKey } from "../../groth16/pack.ts";
import type { Validation } from "../../types.ts";
import { engineOptionsOf } from "../engine.ts";
import { defineCommand, type EngineFlags, option, outputPath, validateOption } from "../flags.ts";
import { openInput } from "../input.ts";
import { prepareProduct } from "../product.ts";
import { progressBar } from "../progress.ts";

interface PackFlags extends EngineFlags {
  circuit?: string;
  compress: boolean;
  validate?: Validation;
  integrity?: string;
  out: string;
}

export function packCommand(): Command {
  const options = [
    option("--circuit <file>", "circom's witness module, to be put in the packed key"),
    option("--no-compress", "keep both coordinates of each point, which is twice as large"),
    validateOption(),
    option("--integrity <hash>", "refuse a zkey that lacks this hash, sha256-<base64>"),
    option("-o, --out <file>", "packed key to write; - is standard output", outputPath).makeOptionMandatory(),
  ];
  return defineCommand(
    "pack",
    "write a proving key in under half its size, and print its integrity",
    options,
    ["circuit.zkey --circuit circuit.wasm --out circuit.pack"],
  )
    .argument("<zkey>", "the proving key, gzipped or not")
    .action(pack);
}

async function pack(zkey: string, flags: PackFlags): Promise<void> {
  const { compress, validate, integrity } = flags;
  const write = await prepareProduct("a packed key", flags, [zkey, flags.circuit ?? zkey]);
  // The key is checked against its hash as it was given.
  const key = await openInput(zkey, undefined, true);
  const circuit = flags.circuit === undefined ? undefined : (await openInput(flags.circuit)).content;
  const options = { circuit, compress, validate, integrity, onProgress: progressBar("Packing") };
  await write(await packKey(key.content, { ...engineOptionsOf(flags), ...options }));
}
